"""The study's figures."""

import math
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from oddsmith import metrics, plots
from oddsmith.report.results import Results
from oddsmith.studies.drish import names
from oddsmith.studies.drish.evaluation import sample
from oddsmith.studies.drish.results import Lookup

_WIDTH = 8.0
_OURS: dict[str, Any] = {"color": plots.COLOURS[0], "marker": "o"}
_PUBLISHED: dict[str, Any] = {"color": plots.COLOURS[1], "marker": "D", "markerfacecolor": "none"}
_GUIDE: dict[str, Any] = {"color": "0.45", "linewidth": 0.8, "linestyle": "-", "zorder": 1}


def summary(results: Results) -> Figure:
    figure, study = _figure("squared error on the test rows"), Lookup(results)
    shown = _informed(study)
    gaps = pd.DataFrame([study.difference(name, names.BASE_RATE, "test", "mse") for name in shown])
    # Overfitted classifiers can set a scale on which the rest look alike.
    best, worst = gaps["low"].min(), gaps["high"].max()
    enlarge = 0 < -2 * best < worst
    panels = figure.subplots(1, 2 if enlarge else 1, sharey=True, squeeze=False)[0]
    for ax in panels:
        ax.axvline(0, **_GUIDE)
        ax.hlines(shown, gaps["low"], gaps["high"], color=_OURS["color"])
        ax.plot(gaps["value"], shown, linestyle="", label="This run", **_OURS)
        if results.published:
            mse = study.on("test", published=True)["mse"]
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
    return figure


def f1_grid(results: Results) -> Figure:
    figure = _figure("F1 against C+")
    grid, ax = results.tables["f1_grid"], figure.subplots()
    ax.vlines(grid["c_pos"], grid["f1_low"], grid["f1_high"], color=_OURS["color"], linewidth=1)
    ax.plot(grid["c_pos"], grid["f1"], label="This run", **_OURS)
    best = grid[grid["selected"]]
    ax.plot(best["c_pos"], best["f1"], "o", ms=11, mfc="none", color="black", label="Selected")
    ax.axhline(
        grid["f1_everyone"].iloc[0], color="0.3", linestyle=":", label="Mailing everyone,\nthis run"
    )
    if results.published:
        paper = results.published["f1_grid"]
        ax.plot(paper["c_pos"], paper["f1"], linestyle="--", label="Published", **_PUBLISHED)
    ax.set(xlabel="C+, the penalty on a missed donor", ylabel="F1 on held-out training rows")
    ax.xaxis.set_major_locator(MaxNLocator(steps=[1, 2, 5, 10]))
    figure.legend(loc="outside right center")
    return figure


def bin_probabilities(results: Results) -> Figure:
    figure, bins = (
        _figure("probability by bin"),
        results.tables["bin_probabilities"].set_index("bin"),
    )
    paper = results.published.get("bin_probabilities", pd.DataFrame())
    training = Lookup(results).row(names.BASE_RATE, "train")
    base_rate = training["positives"] / training["rows"]
    for name, ax in _panels(figure, list(bins.columns), height=1.9).items():
        ax.axhline(base_rate, label="Base rate", **_GUIDE)
        ax.plot(bins[name], label="This run", **_OURS)
        if name in paper and len(bins) == 10:
            ax.plot(paper["bin"], paper[name], linestyle="--", label="Published", **_PUBLISHED)
        ax.set_ylim(0, 1.08 * ax.dataLim.y1)
        ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    figure.supxlabel("Bin, highest scores first", fontsize=9)
    figure.supylabel("Probability of a gift", fontsize=9)
    _shared_legend(figure)
    return figure


def reliability(results: Results) -> Figure:
    figure, test = (
        _figure("reliability on the test rows"),
        sample(results.tables["decisions"], "test"),
    )
    for name, ax in _panels(figure, _informed(Lookup(results)), height=3.1).items():
        labels, probabilities = test[name]["label"], test[name]["probability"]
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
    return figure


def lift_test(results: Results) -> Figure:
    return _lift(results, "test")


def lift_train(results: Results) -> Figure:
    return _lift(results, "train")


def profit(results: Results) -> Figure:
    figure, study = _figure("profit against number mailed"), Lookup(results)
    splits = [split for split in ("train", study.profit_split) if study.has_profit(split)]
    if not splits:
        figure.text(0.5, 0.5, "No profit can be shown: some gifts are unknown.", ha="center")
        return figure
    figure.set_size_inches(_WIDTH + 1, 4.0)
    cost, currency, looks = results.settings["cost"], results.settings["currency"], _looks(study)
    for split, ax in zip(splits, figure.subplots(1, len(splits), squeeze=False)[0], strict=True):
        for name, people in sample(results.tables["decisions"], split).items():
            if name in (names.ALL_ONE, names.NAIVE_BAYES):
                continue
            look, row = looks[name], study.row(name, split)
            priority = people["probability"] * people["expected_gift"]
            plots.profit(people["gift"], priority, cost, label=name, ax=ax, lw=1.1, **look)
            ax.plot(
                row["mailed"], row["profit"], "o", color=look["color"], mec="white", ms=6, zorder=3
            )
        unseen = " (unseen by the SVMs)" if split == names.CALIBRATION else ""
        ax.set(
            title=names.SPLITS[split].capitalize() + unseen,
            xlabel="Number mailed",
            ylabel=f"Profit ({currency})" if currency else "Profit",
        )
        ax.locator_params(axis="x", nbins=5)
    _shared_legend(figure)
    return figure


def _lift(results: Results, split: str) -> Figure:
    figure, study = _figure(f"lift on the {names.SPLITS[split]}"), Lookup(results)
    by_classifier, looks = sample(results.tables["decisions"], split), _looks(study)
    panels, baselines = (
        figure.subplots(1, 2, sharey=True),
        [names.BINNED_NAIVE_BAYES, names.NAIVE_BAYES],
    )
    for protocol, added, ax in zip(("ALL", "SPLIT"), ([], _added(study)), panels, strict=True):
        for name in [*names.svms_among(by_classifier, protocol), *added, *baselines]:
            people = by_classifier[name]
            plots.lift(people["label"], people["probability"], label=name, ax=ax, **looks[name])
        ax.set(title=f"{protocol} classifiers", xlabel="Share mailed, likeliest donors first")
        ax.legend(loc="upper right")
        ax.label_outer()
    return figure


def _figure(subject: str) -> Figure:
    figure = Figure(figsize=(_WIDTH, 4.0))
    figure.suptitle(subject)
    return figure


def _informed(study: Lookup) -> list[str]:
    """The classifiers whose probability depends on the person."""
    return list(study.on("test").index.drop([names.BASE_RATE, names.ALL_ONE]))


def _added(study: Lookup) -> list[str]:
    """Those of the setting `models`."""
    papers = [*names.svms_among(_informed(study)), names.NAIVE_BAYES, names.BINNED_NAIVE_BAYES]
    return [name for name in _informed(study) if name not in papers]


def _looks(study: Lookup) -> dict[str, dict[str, Any]]:
    """One look in every figure: a colour for each C+, dashed for ALL, black for naive Bayes."""
    svms, colours = names.svms_among(_informed(study)), cycle(plots.COLOURS[:6])
    by_penalty = dict(zip(sorted(set(map(_penalty, svms))), colours, strict=False))
    looks = {
        **{k: (by_penalty[_penalty(k)], "--" if k.startswith("ALL") else "-") for k in svms},
        **{k: (next(colours), "-.") for k in _added(study)},
        names.BINNED_NAIVE_BAYES: ("black", "-"),
        names.NAIVE_BAYES: ("black", ":"),
        names.BASE_RATE: ("0.55", "-."),
    }
    return {name: {"color": colour, "linestyle": line} for name, (colour, line) in looks.items()}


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
