"""Sum runs of neighbouring probabilities into groups."""

from typing import Literal, NamedTuple

import numpy as np

from oddsmith import checks
from oddsmith.arrays import Floats, Ints
from oddsmith.numerics.bins import assign_bins, equal_count_edges, equal_width_edges
from oddsmith.numerics.ties import Pooled

Strategy = Literal["count", "width"]


class Groups(NamedTuple):
    """Each group's mean probability, weight and weight of positives. No group is empty."""

    mean_probability: Floats
    weight: Floats
    positive_weight: Floats

    @property
    def observed(self) -> Floats:
        return self.positive_weight / self.weight

    @property
    def gap(self) -> Floats:
        return self.observed - self.mean_probability


def require_binning(bins: int, strategy: Strategy) -> None:
    """Refuse options that describe no bins."""
    checks.require_count(bins, "bins")
    checks.require_choice(strategy, "strategy", ("count", "width"))


def bin_groups(pooled: Pooled, bins: int, strategy: Strategy) -> Groups:
    """At most `bins` groups, of nearly equal weight or of equal width on [0, 1]."""
    require_binning(bins, strategy)
    if strategy == "width":
        edges = equal_width_edges(0, 1, bins)
    elif len(pooled.scores) <= bins:
        return Groups(*pooled)
    else:
        edges = equal_count_edges(pooled.scores, pooled.weight, bins)
    starts = np.flatnonzero(np.diff(assign_bins(pooled.scores, edges), prepend=-1))
    return _sum_runs(pooled, starts)


def _sum_runs(pooled: Pooled, starts: Ints) -> Groups:
    weight = np.add.reduceat(pooled.weight, starts)
    mean = np.add.reduceat(pooled.scores * pooled.weight, starts) / weight
    return Groups(mean, weight, np.add.reduceat(pooled.positive_weight, starts))
