"""How each class's scores are spread."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from oddsmith import checks
from oddsmith.metrics.inputs import pool_scores
from oddsmith.numerics.bins import assign_bins, equal_width_edges
from oddsmith.plots.canvas import drawing_on, format_count
from oddsmith.plots.theme import COLOURS


def score_histogram(
    y: ArrayLike,
    scores: ArrayLike,
    *,
    bins: int = 40,
    classes: tuple[str, str] = ("Negative", "Positive"),
    sample_weight: ArrayLike | None = None,
    pos_label: object = None,
    ax: Axes | None = None,
) -> Axes:
    """A histogram for each class, as shares of that class, so that a rare one is as easy to see.

    `classes` names the two in the legend, which also gives their sizes.
    """
    checks.require_count(bins, "bins")
    pooled = pool_scores(y, scores, sample_weight, pos_label)
    low, high = pooled.scores[0], pooled.scores[-1]
    if low == high:
        room = max(0.5, 1e-3 * abs(low))
        low, high = low - room, high + room
    inner = equal_width_edges(low, high, bins)
    bin_of_score = assign_bins(pooled.scores, inner)
    by_class = (pooled.weight - pooled.positive_weight, pooled.positive_weight)
    with drawing_on(ax) as ax:
        for name, weight, colour, dash in zip(
            classes, by_class, COLOURS[:2], ("--", "-"), strict=True
        ):
            ax.stairs(
                np.bincount(bin_of_score, weight, minlength=bins) / weight.sum(),
                np.concatenate(([low], inner, [high])),
                label=f"{name} ({format_count(weight.sum())})",
                fill=True,
                facecolor=to_rgba(colour, 0.18),
                edgecolor=colour,
                linestyle=dash,
                linewidth=1.2,
            )
        ax.set(xlabel="Score", ylabel="Share of the class")
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        ax.margins(y=0.18)
        ax.legend(loc="upper right")
    return ax
