"""The pseudomedian and its Wilcoxon signed-rank interval, for many small samples at once."""

from functools import cache
from typing import NamedTuple

import numpy as np

from oddsmith.arrays import Floats

_AVERAGES_AT_ONCE = 1_000_000


class Estimates(NamedTuple):
    """An estimate and the ends of its confidence interval, for each row."""

    value: Floats
    low: Floats
    high: Floats


def pseudomedians(samples: Floats, confidence: float = 0.95) -> Estimates:
    """Summarise each row of `samples`, in which NaN marks a missing value.

    The pseudomedian is the median of the averages of all pairs of values, and the interval runs
    between two more of those averages. A row too short to reach `confidence` gets its whole
    range; a row with no values gets NaN.
    """
    ordered = np.sort(samples, axis=1)
    sizes = np.count_nonzero(~np.isnan(ordered), axis=1)
    summary = np.full((3, len(ordered)), np.nan)
    for size in np.unique(sizes[sizes > 0]).tolist():
        first, second = np.triu_indices(size)
        pairs, outside = len(first), _averages_outside(size, confidence)
        rows = np.flatnonzero(sizes == size)
        for part in np.array_split(rows, 1 + len(rows) * pairs // _AVERAGES_AT_ONCE):
            values = ordered[part]
            averages = (values.take(first, axis=1) + values.take(second, axis=1)) / 2
            averages.sort(axis=1)
            middle = (averages[:, (pairs - 1) // 2] + averages[:, pairs // 2]) / 2
            summary[:, part] = middle, averages[:, outside], averages[:, -1 - outside]
    return Estimates(*summary)


@cache
def _averages_outside(size: int, confidence: float) -> int:
    """How many averages lie beyond each end of the interval, by the exact null distribution."""
    chances = np.zeros(size * (size + 1) // 2 + 1)
    chances[0] = 1
    for rank in range(1, size + 1):
        chances[rank:] = chances[rank:] + chances[:-rank]
        chances /= 2
    return max(int(np.searchsorted(np.cumsum(chances), (1 - confidence) / 2)) - 1, 0)
