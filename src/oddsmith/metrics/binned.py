"""Compare probabilities with outcomes bin by bin.

A bin holds its lower edge, and the last also holds 1. Tied rows always share a bin, and empty bins
are left out.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from oddsmith.errors import InputError
from oddsmith.metrics.groups import Groups, Strategy, bin_groups, require_binning
from oddsmith.metrics.inputs import pool_probabilities
from oddsmith.metrics.results import counts, table
from oddsmith.stats import wilson_interval

if TYPE_CHECKING:
    import pandas as pd


class ChiSquaredTest(NamedTuple):
    """A test statistic, and the chance of one as large if the probabilities are calibrated."""

    statistic: float
    degrees_of_freedom: int
    p_value: float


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


def ece(
    y: ArrayLike,
    p: ArrayLike,
    *,
    bins: int = 10,
    strategy: Strategy = "width",
    sample_weight: ArrayLike | None = None,
    pos_label: object = None,
) -> float:
    """Expected calibration error: |observed rate - mean p| in each bin, weighted by its rows.

    `p` is the probability of the positive class, not the confidence in the predicted one.
    """
    groups = bin_groups(pool_probabilities(y, p, sample_weight, pos_label), bins, strategy)
    return float(np.average(np.abs(groups.gap), weights=groups.weight))


def mce(
    y: ArrayLike,
    p: ArrayLike,
    *,
    bins: int = 10,
    strategy: Strategy = "width",
    sample_weight: ArrayLike | None = None,
    pos_label: object = None,
) -> float:
    """Maximum calibration error: the largest |observed rate - mean p| of any bin, however small."""
    groups = bin_groups(pool_probabilities(y, p, sample_weight, pos_label), bins, strategy)
    return float(np.abs(groups.gap).max())


def hosmer_lemeshow(
    y: ArrayLike,
    p: ArrayLike,
    *,
    bins: int = 10,
    strategy: Strategy = "count",
    in_sample: bool = False,
    sample_weight: ArrayLike | None = None,
    pos_label: object = None,
) -> ChiSquaredTest:
    """Hosmer and Lemeshow's test: C-hat with equal-count bins, H-hat with `strategy="width"`.

    The statistic sums (observed - expected)² / (n mean(p) (1 - mean(p))) over the g bins that hold
    rows. On held-out rows nothing was fitted to the outcomes, so it has g degrees of freedom. The
    textbook g - 2 is for a logistic model tested on its own training rows: set `in_sample` then.

    A bin whose p is all 0 or all 1 has no variance and no degree of freedom. It adds nothing if it
    is right, and makes the statistic infinite if it is wrong.
    """
    from scipy.special import chdtrc

    groups = bin_groups(pool_probabilities(y, p, sample_weight, pos_label), bins, strategy)
    variance = groups.mean_probability * (1 - groups.mean_probability)
    wrong = groups.gap != 0
    with np.errstate(divide="ignore", over="ignore"):
        statistic = float(groups.weight[wrong] @ (groups.gap[wrong] ** 2 / variance[wrong]))
    freedom = int(np.count_nonzero(variance))
    if in_sample:
        if freedom < 3:
            raise InputError(
                f"in_sample needs 3 bins with probabilities between 0 and 1, and p fills "
                f"{freedom}. Give more bins, or test on held-out rows."
            )
        freedom -= 2
    p_value = chdtrc(freedom, statistic) if freedom else statistic == 0
    return ChiSquaredTest(statistic, freedom, float(p_value))
