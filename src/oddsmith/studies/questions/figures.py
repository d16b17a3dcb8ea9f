"""A figure for each question."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from oddsmith import plots
from oddsmith.report.results import Results

_INCHES_A_ROW = 0.2
# A gap this many times the typical one is written out, since drawing it would flatten the rest.
_OFF_SCALE = 8


def _gaps(question: str, results: Results) -> Figure:
    table = results.tables[f"question_{question}"]
    groups = dict(list(table.dropna(subset="gap").groupby("group", sort=False)))
    heights = [len(rows) + 1 for rows in groups.values()]
    figure = Figure(figsize=(8, 0.7 + 0.6 * len(groups) + _INCHES_A_ROW * sum(heights)))
    panels = figure.subplots(len(groups), squeeze=False, height_ratios=heights)[:, 0]
    for ax, (group, rows) in zip(panels, groups.items(), strict=True):
        _forest(ax, rows)
        ax.set_title(f"{group!s} (reference: {rows['reference'].iloc[0]})", fontsize=9)
    panels[-1].set_xlabel("Test MSE less the reference's, with 95% interval (lower is better)")
    figure.suptitle(question.replace("_", " "))
    return figure


def _forest(ax: Axes, rows: pd.DataFrame) -> None:
    extent = rows[["gap_low", "gap_high"]].abs().max(axis="columns")
    near = extent <= _OFF_SCALE * extent[extent > 0].quantile(0.4) if extent.any() else extent == 0
    near |= rows["gap"] < 0
    places, drawn = np.arange(len(rows)), rows[near]
    ax.axvline(0, color="0.45", linewidth=0.8, linestyle="-")
    ax.hlines(places[near], drawn["gap_low"], drawn["gap_high"], color=plots.COLOURS[0])
    ax.plot(drawn["gap"], places[near], "o", color=plots.COLOURS[0])
    for place, gap in zip(places[~near], rows["gap"][~near], strict=True):
        ax.text(
            1,
            place,
            f"{gap:+.4f} →",
            transform=ax.get_yaxis_transform(),
            ha="right",
            va="center",
            fontsize=7,
        )
    ax.set_yticks(places, rows["variant"])
    ax.set_ylim(len(rows) - 0.4, -0.6)
    ax.ticklabel_format(axis="x", style="plain")
    ax.locator_params(axis="x", nbins=6)


def question_timing(results: Results) -> Figure:
    figure, table = Figure(figsize=(8, 3.6)), results.tables["question_timing"]
    figure.suptitle("timing")
    for ax, varies in zip(figure.subplots(1, 2), ("rows", "features"), strict=True):
        measured = table[table["varies"] == varies]
        for (solver, runs), marker in zip(
            measured.groupby("solver", sort=False), "os", strict=True
        ):
            typical = runs.groupby(varies)["seconds"].median()
            (line,) = ax.loglog(typical, label=f"{solver}, power {runs['exponent'].iloc[0]:.2f}")
            ax.plot(runs[varies], runs["seconds"], marker, color=line.get_color(), fillstyle="none")
        sizes = measured[varies].unique()
        ax.set_xticks(sizes, [f"{size:,}" for size in sizes])
        ax.minorticks_off()
        ax.yaxis.set_major_formatter("{x:g}")
        ax.set(xlabel=varies.capitalize(), ylabel="Processor seconds to fit")
        ax.legend()
    return figure


question_penalties = partial(_gaps, "penalties")
question_kernels = partial(_gaps, "kernels")
question_selection = partial(_gaps, "selection")
question_calibrators = partial(_gaps, "calibrators")
question_other_data = partial(_gaps, "other_data")
question_seeds = partial(_gaps, "seeds")
question_trees = partial(_gaps, "trees")
