"""Compare probabilities with outcomes bin by bin.

A bin holds its lower edge, and the last also holds 1. Tied rows always share a bin, and empty bins
are left out.
"""

from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from oddsmith.metrics.groups import Groups, Strategy, bin_groups, require_binning
from oddsmith.metrics.inputs import pool_probabilities
from oddsmith.metrics.results import counts, table
from oddsmith.stats import wilson_interval

if TYPE_CHECKING:
    import pandas as pd


def reliability_table(
    y: ArrayLike,
    p: ArrayLike,
    *,
    bins: int = 10,
    strategy: Strategy = "count",
    level: float = 0.95,
    sample_weight: ArrayLike | None = None,
    pos_label: object = None,
) -> "pd.DataFrame":
    """A row a bin: `mean_probability`, `observed`, `count`, `positives`, `low` and `high`.

    `low` and `high` are the Wilson interval of the observed rate. With at most `bins` distinct
    probabilities, as from a binned predictor, each gets its own row under either strategy.
    """
    require_binning(bins, strategy)
    pooled = pool_probabilities(y, p, sample_weight, pos_label)
    groups = Groups(*pooled) if len(pooled.scores) <= bins else bin_groups(pooled, bins, strategy)
    low, high = wilson_interval(groups.positive_weight, groups.weight, level)
    return table(
        mean_probability=groups.mean_probability,
        observed=groups.observed,
        count=counts(groups.weight, sample_weight),
        positives=counts(groups.positive_weight, sample_weight),
        low=low,
        high=high,
    )
