"""Bin edges. A bin holds its lower edge; the end bins reach to infinity."""

import numpy as np

from oddsmith.arrays import Floats, Ints


def equal_count_edges(distinct: Floats, weight: Floats, bins: int) -> Floats:
    """The inner edges that cut rising, distinct values into bins of nearly equal weight.

    Edges fall between distinct values, so tied rows share a bin, and heavy ties leave fewer bins.
    """
    if len(distinct) < 2:
        return np.empty(0)
    cumulative = np.cumsum(weight)
    total, below_gap = cumulative[-1], cumulative[:-1]
    targets = total * np.arange(1, bins) / bins
    after = np.minimum(np.searchsorted(below_gap, targets), len(below_gap) - 1)
    before = np.maximum(after - 1, 0)
    # The margin keeps rounding in the weights' sum from settling a draw between two gaps.
    after_is_nearer = below_gap[after] - targets < targets - below_gap[before] - 1e-12 * total
    gaps = np.unique(np.where(after_is_nearer, after, before))
    return midpoints(distinct[gaps], distinct[gaps + 1])


def equal_width_edges(low: float, high: float, bins: int) -> Floats:
    """The inner edges that cut [low, high] into bins of equal width."""
    if low == high:
        return np.empty(0)
    share = np.arange(1, bins) / bins
    return low * (1 - share) + high * share


def midpoints(lower: Floats, upper: Floats) -> Floats:
    """Points above `lower` and at most `upper`, even where the two are neighbouring floats."""
    middle = lower / 2 + upper / 2
    return np.where(middle > lower, middle, upper)


def assign_bins(values: Floats, edges: Floats) -> Ints:
    """The bin of each value, from 0 to len(edges)."""
    return np.searchsorted(edges, values, side="right")
