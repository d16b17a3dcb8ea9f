"""Reliability diagrams."""

from typing import TYPE_CHECKING, Any

from matplotlib.axes import Axes
from matplotlib.cbook import normalize_kwargs
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from oddsmith import metrics
from oddsmith.metrics.groups import Strategy
from oddsmith.plots.canvas import drawing_on, guide_line

if TYPE_CHECKING:
    import pandas as pd

_SQUARE = (4.2, 4.2)


def reliability(
    y: ArrayLike,
    p: ArrayLike,
    *,
    bins: int = 10,
    strategy: Strategy = "count",
    level: float = 0.95,
    counts: bool = True,
    sample_weight: ArrayLike | None = None,
    pos_label: object = None,
    label: str | None = None,
    ax: Axes | None = None,
    **line: Any,
) -> Axes:
    """Each bin's observed rate, with its Wilson interval, against its mean probability.

    The axes zoom to the data. Bins of about one size share a note that gives it; otherwise each
    shows its count. Pass `counts=False` when several series share the axes.
    """
    rows = metrics.reliability_table(
        y,
        p,
        bins=bins,
        strategy=strategy,
        level=level,
        sample_weight=sample_weight,
        pos_label=pos_label,
    )
    look = {"marker": "o", "linewidth": 1} | normalize_kwargs(line, Line2D)
    with drawing_on(ax, _SQUARE) as ax:
        (curve,) = ax.plot(rows["mean_probability"], rows["observed"], label=label, **look)
        ax.vlines(
            rows["mean_probability"], rows["low"], rows["high"], color=curve.get_color(), lw=1
        )
        if counts:
            _show_counts(ax, rows, level)
        _frame(ax)
    return ax


def _show_counts(ax: Axes, rows: "pd.DataFrame", level: float) -> None:
    fewest, most = rows["count"].min(), rows["count"].max()
    if most <= 1.25 * fewest:
        sizes = " to ".join(dict.fromkeys(map(_count, (fewest, most))))
        note = f"{len(rows)} {'bins' if len(rows) > 1 else 'bin'} of {sizes} rows"
    else:
        note = "Numbers: rows in the bin"
        for x, top, count in zip(
            rows["mean_probability"], rows["high"], rows["count"], strict=True
        ):
            ax.annotate(
                _count(count),
                (x, top),
                xytext=(0, 3),
                textcoords="offset points",
                rotation=90,
                ha="center",
                va="bottom",
                fontsize=6.5,
                color="0.3",
            )
    _note(ax, f"{note}\nBars: {100 * level:g}% intervals")


def _count(weight: float) -> str:
    return f"{weight:,.0f}" if weight >= 100 else f"{weight:.3g}"


def _note(ax: Axes, text: str) -> None:
    ax.text(0.98, 0.02, text, transform=ax.transAxes, ha="right", fontsize=7, color="0.3")


def _frame(ax: Axes) -> None:
    """Give both axes one range, from 0 to just past all that is drawn, and add the diagonal."""
    guide_line(ax, height=0, slope=1)
    top = min(1.0, 1.12 * max(ax.dataLim.x1, ax.dataLim.y1)) or 1.0
    limits = (-0.02 * top, 1.02 * top)
    ax.set(xlim=limits, ylim=limits, xlabel="Predicted probability", ylabel="Observed rate")
    ax.set_aspect("equal")
