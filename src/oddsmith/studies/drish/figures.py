"""The study's figures. Each function fills an empty figure."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from oddsmith import metrics, plots
from oddsmith.columns import PROBABILITY, marked
from oddsmith.studies.drish import names
from oddsmith.studies.drish.results import Results
from oddsmith.studies.drish.samples import CALIBRATION, DESCRIPTIONS

_WIDTH = 8.0
_OURS: dict[str, Any] = {"color": plots.COLOURS[0], "marker": "o"}
_PUBLISHED: dict[str, Any] = {"color": plots.COLOURS[1], "marker": "D", "markerfacecolor": "none"}
_GUIDE: dict[str, Any] = {"color": "0.45", "linewidth": 0.8, "linestyle": "-", "zorder": 1}


@dataclass(frozen=True)
class Material:
    """What figures are drawn from: the result tables, and the people in each sample."""

    results: Results
    samples: Mapping[str, pd.DataFrame]
    title: str
    currency: str
    cost: float

    @property
    def classifiers(self) -> list[str]:
        return list(self.results.on("test").index)

    @property
    def informed(self) -> list[str]:
        """The classifiers whose probability depends on the person."""
        return [name for name in self.classifiers if name not in (names.BASE_RATE, names.ALL_ONE)]

    def look(self, classifier: str) -> dict[str, Any]:
        """One look in every figure: a colour for each C+, dashed for ALL, black for naive Bayes."""
        baselines = {
            names.BINNED_NAIVE_BAYES: {"color": "black", "linestyle": "-"},
            names.NAIVE_BAYES: {"color": "black", "linestyle": ":"},
            names.BASE_RATE: {"color": "0.55", "linestyle": "-."},
        }
        if classifier in baselines:
            return baselines[classifier]
        penalties = list(dict.fromkeys(map(_penalty, names.svms_among(self.classifiers))))
        return {
            "color": plots.COLOURS[sorted(penalties).index(_penalty(classifier)) % 6],
            "linestyle": "--" if classifier.startswith("ALL") else "-",
        }


def draw(name: str, material: Material) -> Figure:
    """The figure of that name, titled with the data set so that it can travel alone."""
    heading, fill = _FIGURES[name]
    with plots.style():
        figure = Figure(figsize=(_WIDTH, 4.0))
        fill(figure, material)
        figure.suptitle(f"{material.title}: {heading}", x=0.01, ha="left", wrap=True)
    return figure


def _summary(figure: Figure, material: Material) -> None:
    results, shown = material.results, material.informed
    gaps = pd.DataFrame(
        [results.difference(name, names.BASE_RATE, "test", "mse") for name in shown]
    )
    # Overfitted classifiers can set a scale on which the rest look alike.
    best, worst = gaps["low"].min(), gaps["high"].max()
    enlarge = 0 < -2 * best < worst
    panels = figure.subplots(1, 2 if enlarge else 1, sharey=True, squeeze=False)[0]
    for ax in panels:
        ax.axvline(0, **_GUIDE)
        ax.hlines(shown, gaps["low"], gaps["high"], color=_OURS["color"])
        ax.plot(gaps["difference"], shown, linestyle="", label="This run", **_OURS)
        if results.published:
            mse = results.published.on("test")["mse"]
            gap = (mse - mse[names.BASE_RATE]).reindex(shown)
            ax.plot(gap, np.arange(len(shown)) + 0.25, ls="", label="Published", **_PUBLISHED)
        ax.locator_params(axis="x", nbins=4)
    if enlarge:
        panels[0].set_title("Whole range")
        panels[1].set(title="Left of the line, enlarged", xlim=(1.15 * best, -0.1 * best))
    panels[0].invert_yaxis()
    figure.supxlabel("Test MSE less the base rate's (lower is better)", fontsize=9)
    if results.published:
        _shared_legend(figure)


def _f1_grid(figure: Figure, material: Material) -> None:
    grid, ax = material.results.f1_grid, figure.subplots()
    ax.vlines(grid["c_pos"], grid["f1_low"], grid["f1_high"], color=_OURS["color"], linewidth=1)
    ax.plot(grid["c_pos"], grid["f1"], label="This run", **_OURS)
    best = grid[grid["selected"]]
    ax.plot(best["c_pos"], best["f1"], "o", ms=11, mfc="none", color="black", label="Selected")
    ax.axhline(
        grid["f1_everyone"].iloc[0], color="0.3", linestyle=":", label="Mailing everyone,\nthis run"
    )
    if published := material.results.published:
        paper = published.f1_grid
        ax.plot(paper["c_pos"], paper["f1"], linestyle="--", label="Published", **_PUBLISHED)
    ax.set(xlabel="C+, the penalty on a missed donor", ylabel="F1 on held-out training rows")
    ax.xaxis.set_major_locator(MaxNLocator(steps=[1, 2, 5, 10]))
    figure.legend(loc="outside right center")


def _bin_probabilities(figure: Figure, material: Material) -> None:
    bins, published = (
        material.results.bin_probabilities.set_index("bin"),
        material.results.published,
    )
    base_rate = material.samples["train"]["label"].mean()
    for name, ax in _panels(figure, list(bins.columns), height=1.9).items():
        ax.axhline(base_rate, label="Base rate", **_GUIDE)
        ax.plot(bins[name], label="This run", **_OURS)
        if published and name in published.bin_probabilities and len(bins) == 10:
            paper = published.bin_probabilities
            ax.plot(paper["bin"], paper[name], linestyle="--", label="Published", **_PUBLISHED)
        ax.set_ylim(0, 1.08 * ax.dataLim.y1)
        ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    figure.supxlabel("Bin, highest scores first", fontsize=9)
    figure.supylabel("Probability of a gift", fontsize=9)
    _shared_legend(figure)


def _reliability(figure: Figure, material: Material) -> None:
    people = material.samples["test"]
    for name, ax in _panels(figure, material.informed, height=3.1).items():
        labels, probabilities = people["label"], people[PROBABILITY + name]
        plots.reliability(labels, probabilities, counts=False, ax=ax, markersize=3)
        ax.set(xlabel="", ylabel="Observed rate")
        ax.tick_params(labelbottom=False)
        ax.locator_params(nbins=4)
        bins = metrics.reliability_table(labels, probabilities)
        counts = ax.inset_axes((0, -0.27, 1, 0.2), sharex=ax)
        counts.vlines(bins["mean_probability"], 0, bins["count"], color="0.4", linewidth=1.2)
        most = int(bins["count"].max())
        counts.set(ylim=(0, most), xlabel="Predicted probability")
        counts.set_yticks([most], [f"{most:,}\nrows"], va="top")


def _lift(figure: Figure, material: Material, split: str) -> None:
    people = material.samples[split]
    panels = figure.subplots(1, 2, sharey=True)
    for protocol, ax in zip(("ALL", "SPLIT"), panels, strict=True):
        svms = names.svms_among(material.classifiers, protocol)
        for name in [*svms, names.BINNED_NAIVE_BAYES, names.NAIVE_BAYES]:
            look = material.look(name)
            plots.lift(people["label"], people[PROBABILITY + name], label=name, ax=ax, **look)
        ax.set(title=f"{protocol} classifiers", xlabel="Share mailed, likeliest donors first")
        ax.legend(loc="upper right")
        ax.label_outer()


def _profit(figure: Figure, material: Material) -> None:
    results = material.results
    splits = [split for split in ("train", results.profit_split) if results.has_profit(split)]
    if not splits:
        figure.text(0.5, 0.5, "No profit can be shown: some gifts are unknown.", ha="center")
        return
    figure.set_size_inches(_WIDTH + 1, 4.0)
    for split, ax in zip(splits, figure.subplots(1, len(splits), squeeze=False)[0], strict=True):
        people = material.samples[split]
        for name, probability in marked(people, PROBABILITY).items():
            if name in (names.ALL_ONE, names.NAIVE_BAYES):
                continue
            look, row = material.look(str(name)), results.row(str(name), split)
            priority = probability * people["expected_gift"]
            plots.profit(
                people["gift"], priority, material.cost, label=str(name), ax=ax, lw=1.1, **look
            )
            ax.plot(
                row["mailed"], row["profit"], "o", color=look["color"], mec="white", ms=6, zorder=3
            )
        unseen = " (unseen by the SVMs)" if split == CALIBRATION else ""
        ax.set(
            title=DESCRIPTIONS[split].capitalize() + unseen,
            xlabel="Number mailed",
            ylabel=f"Profit ({material.currency})" if material.currency else "Profit",
        )
        ax.locator_params(axis="x", nbins=5)
    _shared_legend(figure)


def _panels(figure: Figure, titles: list[str], *, height: float) -> dict[str, Axes]:
    rows = math.ceil(len(titles) / 3)
    figure.set_size_inches(_WIDTH + 1, 0.6 + height * rows)
    return {
        title: figure.add_subplot(rows, 3, place, title=title)
        for place, title in enumerate(titles, start=1)
    }


def _shared_legend(figure: Figure) -> None:
    lines = {
        label: line
        for ax in figure.axes
        for line, label in zip(*ax.get_legend_handles_labels(), strict=True)
    }
    figure.legend(lines.values(), lines.keys(), loc="outside right center")


def _penalty(svm: str) -> float:
    return float(svm.partition("(")[2].removesuffix(")"))


_FIGURES: dict[str, tuple[str, Callable[[Figure, Material], None]]] = {
    "summary": ("squared error on the test rows", _summary),
    "f1_grid": ("F1 against C+", _f1_grid),
    "bin_probabilities": ("probability by bin", _bin_probabilities),
    "reliability": ("reliability on the test rows", _reliability),
    "lift_test": ("lift on the test rows", partial(_lift, split="test")),
    "lift_train": ("lift on the training rows", partial(_lift, split="train")),
    "profit": ("profit against number mailed", _profit),
}
