"""Histograms, reliability diagrams, the ranking and the learning curves."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from oddsmith.report.results import Results
from oddsmith.report.table import MEASURE_NAMES
from oddsmith.studies import drawing


def histograms(results: Results) -> Figure:
    return _grid(results.tables["diagrams"], drawing.histogram, "Share of test rows")


def reliability(results: Results) -> Figure:
    return _grid(results.tables["diagrams"], drawing.reliability, "Observed rate")


def _grid(
    diagrams: pd.DataFrame, panel: Callable[[Axes, pd.DataFrame], None], height: str
) -> Figure:
    learners, problems = (list(diagrams[name].unique()) for name in ("learner", "problem"))
    figure = Figure(figsize=(2.4 + 1.35 * len(problems), 1 + 1.1 * len(learners)))
    axes = figure.subplots(len(learners), len(problems), sharex=True, sharey=True, squeeze=False)
    for (learner, problem), bins in diagrams.groupby(["learner", "problem"]):
        panel(axes[learners.index(learner), problems.index(problem)], bins)
    for ax, problem in zip(axes[0], problems, strict=True):
        ax.set_title(problem, fontsize=9)
    for ax, learner in zip(axes[:, 0], learners, strict=True):
        ax.set_ylabel(learner)
    figure.supxlabel("Predicted probability", fontsize=9)
    figure.supylabel(height, fontsize=9)
    drawing.share_legend(figure)
    return figure


def ranking(results: Results) -> Figure:
    figure, table = Figure(figsize=(8.5, 3.8)), results.tables["ranking"]
    for ax, (loss, rows) in zip(figure.subplots(1, 2), table.groupby("loss"), strict=True):
        for method, marker in zip(("raw", "Platt", "isotonic"), drawing.MARKERS, strict=False):
            ax.plot(
                rows[method],
                rows["learner"],
                marker=marker,
                linestyle="",
                fillstyle="none",
                ms=6,
                label=method,
            )
        ax.set(
            xlabel=f"{MEASURE_NAMES[str(loss)]}, mean of the problems", ylim=(len(rows) - 0.5, -0.5)
        )
    drawing.share_legend(figure)
    return figure


def learning_curves(results: Results) -> Figure:
    """Gaps, since the problems that reach the largest sizes are not the easiest ones."""
    by_learner = results.tables["learning_curves"].groupby("learner", sort=False)
    columns = min(5, len(by_learner))
    figure = Figure(figsize=(10, 1 + 2.1 * np.ceil(len(by_learner) / columns)))
    axes = figure.subplots(
        -(-len(by_learner) // columns), columns, sharex=True, sharey=True, squeeze=False
    )
    for ax, (learner, rows) in zip(axes.flat, by_learner, strict=False):
        largest = (
            rows.sort_values("size").groupby("problem")[["Platt", "isotonic"]].transform("last")
        )
        floor = largest.min(axis="columns")
        for method, marker in (("Platt", "s"), ("isotonic", "^")):
            ax.semilogx(
                (rows[method] - floor).groupby(rows["size"]).mean(),
                marker=marker,
                label=method,
                base=2,
            )
        sizes = sorted(rows["size"].unique())[::2]
        ax.set_xticks(sizes, list(map(str, sizes)), fontsize=7)
        ax.set_title(str(learner))
    figure.supxlabel("Calibration rows", fontsize=9)
    figure.supylabel("Brier score above the best at the largest size", fontsize=9)
    drawing.share_legend(figure)
    return figure
