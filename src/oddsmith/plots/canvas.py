"""What the plots share: axes to draw on, guide lines, and curves kept small."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import AxLine

from oddsmith.arrays import Floats, Ints
from oddsmith.plots.theme import style


@contextmanager
def drawing_on(ax: Axes | None, size: tuple[float, float] | None = None) -> Iterator[Axes]:
    """Yield `ax`, or the axes of a new figure, with the style in force."""
    with style():
        if ax is None:
            import matplotlib.pyplot as plt

            _, ax = plt.subplots(figsize=size)
        yield ax


def guide_line(ax: Axes, *, height: float, slope: float) -> None:
    """Draw a grey line through (0, height), once however many series share the axes."""
    if not any(isinstance(line, AxLine) for line in ax.lines):
        ax.axline((0, height), slope=slope, color="0.55", linewidth=0.8, zorder=1)


def format_count(weight: float) -> str:
    """A number of rows, which weights can make fractional."""
    return f"{weight:,.0f}" if weight >= 100 else f"{weight:.3g}"


def visible_points(x: Floats, y: Floats, strips: int = 300) -> Ints:
    """The points that give a curve its look: its ends, and the lowest and highest of each strip.

    `x` rises. Unlike every nth point, these keep the curve's peak.
    """
    if len(x) <= 2 * strips:
        return np.arange(len(x))
    bounds = np.unique(np.searchsorted(x, np.linspace(x[0], x[-1], strips + 1)[:-1]))
    kept = [0, len(x) - 1]
    for start, strip in zip(bounds, np.split(y, bounds[1:]), strict=True):
        kept += [start + strip.argmin(), start + strip.argmax()]
    return np.unique(kept)
