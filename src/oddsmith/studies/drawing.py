"""Panels that several studies draw."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from oddsmith import plots, stats
from oddsmith.plots.canvas import guide_line

MARKERS = "os^Dv"
# A rate from fewer rows is mostly noise.
FEWEST_ROWS = 10


def histogram(ax: Axes, diagrams: pd.DataFrame) -> None:
    """The share of rows in each tenth of [0, 1], for each method. The first is filled."""
    for number, (method, bins) in enumerate(diagrams.groupby("method", sort=False)):
        rows = bins.set_index("bin")["rows"].reindex(range(10), fill_value=0)
        look = (
            {"fill": True, "alpha": 0.35} if number == 0 else {"linestyle": ["--", "-"][number % 2]}
        )
        ax.stairs(
            rows / rows.sum(),
            np.linspace(0, 1, 11),
            label=method,
            color=plots.COLOURS[number],
            **look,
        )
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])


def reliability(ax: Axes, diagrams: pd.DataFrame, *, intervals: bool = False) -> None:
    """Each method's observed rate against its mean prediction, bin by bin."""
    guide_line(ax, height=0, slope=1)
    by_method = diagrams.groupby("method", sort=False)
    for marker, (method, bins) in zip(MARKERS, by_method, strict=False):
        bins = bins[bins["rows"] >= FEWEST_ROWS]
        observed = bins["positives"] / bins["rows"]
        (line,) = ax.plot(bins["predicted"], observed, marker=marker, label=method, lw=1, ms=2.5)
        if intervals:
            ends = stats.wilson_interval(bins["positives"], bins["rows"])
            ax.vlines(bins["predicted"], *ends, color=line.get_color(), lw=0.8)
    ax.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks([0, 0.5, 1], ["0", "0.5", "1"])


def share_legend(figure: Figure) -> None:
    """One legend for all panels, to the right of them."""
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right center")


def critical_difference(ax: Axes, mean_ranks: Mapping[str, float], difference: float) -> None:
    """Demsar's diagram: a bar joins methods whose mean ranks lie within `difference`."""
    names = sorted(mean_ranks, key=mean_ranks.__getitem__)
    ranks, count = np.array([mean_ranks[name] for name in names]), len(names)
    last = np.searchsorted(ranks, ranks + difference, side="right") - 1
    runs = [first for first in range(count) if last[first] > max([first, *last[:first]])]
    for level, first in enumerate(runs, start=1):
        ends = ranks[[first, last[first]]] + [-0.04, 0.04]
        ax.plot(ends, [0.4 * level] * 2, "-", color=plots.COLOURS[0], lw=3, zorder=3)
    for place, (name, rank) in enumerate(zip(names, ranks, strict=True)):
        on_left = place < count / 2
        depth = 0.4 * len(runs) + 0.8 + min(place, count - 1 - place)
        edge = 0.9 if on_left else count + 0.1
        ax.plot([rank, rank, edge], [0, depth, depth], "-", color="0.3", lw=0.7)
        ax.text(
            edge, depth, f" {name} ({rank:.2f}) ", ha="right" if on_left else "left", va="center"
        )
    ax.set(xlim=(0.9, count + 0.1), xticks=range(1, count + 1), yticks=[])
    ax.set_ylim(0.4 * len(runs) + 0.6 + count / 2, 0)
    ax.xaxis.tick_top()
    ax.spines[["left", "bottom"]].set_visible(False)
    ax.spines["top"].set_visible(True)
    ax.grid(visible=False)
