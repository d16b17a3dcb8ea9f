"""Bin edges, and merging bins. A bin holds its lower edge; the end bins reach to infinity."""

import heapq
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from oddsmith.arrays import Floats, Ints
from oddsmith.numerics.wilcoxon import Estimates

_FEW_EDGES, _MANY_VALUES = 64, 3000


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
    """The bin of each value, from 0 to len(edges). NaN gets the last."""
    if len(edges) > _FEW_EDGES or np.size(values) < _MANY_VALUES:
        return np.searchsorted(edges, values, side="right")
    # A binary search mispredicts every other branch, so a comparison with each edge is faster.
    bins = np.full(np.shape(values), len(edges), np.uint8)
    for edge in edges:
        bins -= values < edge
    return bins.astype(np.intp)


def quantile_cuts(
    values: ArrayLike, shares: ArrayLike, method: Any = "lower", weights: Floats | None = None
) -> Floats:
    """The distinct quantiles of the values that are not NaN, by one of numpy's methods."""
    numbers = np.asarray(values, dtype=float)
    if not (known := ~np.isnan(numbers)).any():
        return np.empty(0)
    counts = None if weights is None else weights[known]
    return np.unique(np.quantile(numbers[known], np.asarray(shares), method=method, weights=counts))


def assign_bands(values: ArrayLike, cuts: ArrayLike) -> Ints:
    """Each value's band. Unlike a bin, a band holds its upper cut. NaN has one more, the last."""
    numbers, tops = np.asarray(values, dtype=float), np.asarray(cuts, dtype=float)
    bands = assign_bins(numbers, np.nextafter(tops, np.inf))
    return np.where(np.isnan(numbers), len(tops) + 1, bands)


def merge_bins(
    estimates: Estimates, weight: Floats, *, t_count: float, t_in: float
) -> tuple[Ints, Estimates]:
    """Merge bins given in order of score, each of positive weight. A bin may be a single row.

    Two neighbours merge if either weighs less than `t_count`, or if their intervals share at least
    `t_in` of the narrower one. Of such pairs, the one whose merger adds least squared error goes
    first. A merged bin takes the weighted means of the estimates and of the intervals' ends.

    Returns the index of the first given bin in each merged bin, and the merged estimates. Merging
    neighbours keeps rising estimates rising.
    """
    value, low, high = (column.tolist() for column in estimates)
    mass, size = weight.tolist(), len(weight)
    before, after = list(range(-1, size - 1)), list(range(1, size + 1))
    # A queued pair is stale once either bin has changed since.
    changed_at, clock = [0] * size, 0
    queue: list[tuple[float, int, int, int]] = []

    def offer(left: int, right: int) -> None:
        if left < 0 or right >= size:
            return
        shared = min(high[left], high[right]) - max(low[left], low[right])
        narrower = min(high[left] - low[left], high[right] - low[right])
        if min(mass[left], mass[right]) < t_count or shared >= t_in * narrower - 1e-12:
            cost = (value[left] - value[right]) ** 2 / (1 / mass[left] + 1 / mass[right])
            heapq.heappush(queue, (cost, left, right, clock))

    for left in range(size - 1):
        offer(left, left + 1)
    while queue:
        _, left, right, queued_at = heapq.heappop(queue)
        if max(changed_at[left], changed_at[right]) > queued_at:
            continue
        share = mass[right] / (mass[left] + mass[right])
        for column in (value, low, high):
            column[left] += share * (column[right] - column[left])
        mass[left], mass[right] = mass[left] + mass[right], 0
        clock += 1
        changed_at[left] = changed_at[right] = clock
        after[left] = after[right]
        if after[left] < size:
            before[after[left]] = left
        offer(before[left], left)
        offer(left, after[left])
    first = np.flatnonzero(mass)
    return first, Estimates(*np.array([value, low, high])[:, first])
