"""Two models on the same rows."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from oddsmith import checks
from oddsmith.arrays import Bools, Floats
from oddsmith.errors import InputError
from oddsmith.metrics.scoring import log_losses, squared_errors
from oddsmith.metrics.shared import is_joint, probability_rows, table, totals_before
from oddsmith.numerics.ties import pool_ties
from oddsmith.stats.intervals import normal_quantile
from oddsmith.weights import WeightKind, require_kind

if TYPE_CHECKING:
    import pandas as pd


def paired_differences(
    y: ArrayLike,
    p: ArrayLike,
    other: ArrayLike,
    *,
    level: float = 0.95,
    sample_weight: ArrayLike | None = None,
    weight_kind: WeightKind = "counts",
    pos_label: object = None,
) -> "pd.DataFrame":
    """Compare two models on the same rows.

    The measures are "brier", "log_loss" and, for two classes, "auc". Intervals are normal, from
    each row's difference, and DeLong's for AUC. An infinite log-loss has no difference: it is NaN.

    Parameters
    ----------
    y : array of shape (rows,)
        The labels.
    p : array of shape (rows,) or (rows, classes)
        The probability of the positive class, or of each class.
    other : array of shape (rows,) or (rows, classes)
        Another model's probabilities for the same rows.
    level : float, default 0.95
        The confidence level.
    sample_weight : array of shape (rows,), optional
        How many rows each row counts as.
    weight_kind : {"counts", "sampling"}, default "counts"
        With "sampling", each row is one observation, and the weights' scale changes nothing.
    pos_label : label, optional
        The positive label, if it is not 1 or True.

    Returns
    -------
    DataFrame
        `measure`, its `value` for `p`, the `other`'s, their `difference`, `low` and `high`.

    Examples
    --------
    >>> from oddsmith import metrics
    >>> y, p = [0, 0, 0, 1, 0, 1, 1, 1] * 100, ([0.1] * 4 + [0.9] * 4) * 100
    >>> metrics.paired_differences(y, p, [0.5] * 800)[["measure", "difference"]].round(3)
        measure  difference
    0     brier      -0.040
    1  log_loss      -0.038
    2       auc       0.250
    """
    checks.require_level(level)
    require_kind(weight_kind)
    if is_joint(p, pos_label) != is_joint(other, pos_label):
        raise InputError("p and other have different classes. Give both the same columns.")
    found = {}
    for name, losses_of in (("brier", squared_errors), ("log_loss", log_losses)):
        (ours, weights), (theirs, _) = (
            losses_of(y, each, sample_weight, pos_label) for each in (p, other)
        )
        means = [np.average(each, weights=weights) for each in (ours, theirs)]
        is_finite = np.isfinite(means).all()
        variance = variance_of_mean(ours - theirs, weights, weight_kind) if is_finite else np.nan
        found[name] = [*means, variance]
    if not is_joint(p, pos_label):
        rows = [probability_rows(y, each, sample_weight, pos_label) for each in (p, other)]
        _, positive, weights = rows[0]
        checks.require_both_classes(positive, weights)
        ours, theirs = (_placements(*each) for each in rows)
        gaps, sides = ours - theirs, (positive, ~positive)
        variance = sum(variance_of_mean(gaps[side], weights[side], weight_kind) for side in sides)
        areas = [np.average(each, weights=weights * positive) for each in (ours, theirs)]
        found["auc"] = [*areas, variance]
    value, versus, variances = np.array(list(found.values())).T
    gap = np.subtract(value, versus, out=np.full(len(found), np.nan), where=~np.isnan(variances))
    half_width = normal_quantile(level) * np.sqrt(variances)
    return table(
        measure=np.array(list(found)),
        value=value,
        other=versus,
        difference=gap,
        low=gap - half_width,
        high=gap + half_width,
    )


def variance_of_mean(values: Floats, weights: Floats, kind: WeightKind) -> float:
    """Of the weighted mean, over the sampling of cases."""
    shares = weights / weights.sum()
    squares = shares * (values - shares @ values) ** 2
    if kind == "counts":
        return float(squares.sum() / (weights.sum() - 1)) if weights.sum() > 1 else np.inf
    freedom = 1 - shares @ shares
    return float(shares @ squares / freedom) if freedom > 0 else np.inf


def _placements(scores: Floats, positive: Bools, weights: Floats) -> Floats:
    """For each row, the share of the other class that it is rightly ranked against."""
    pooled = pool_ties(scores, positive, weights)
    place = np.searchsorted(pooled.scores, scores).clip(max=len(pooled.scores) - 1)
    negatives_below, positives_below = (
        ((totals_before(each)[:-1] + each / 2) / each.sum())[place]
        for each in (pooled.negative_weight, pooled.positive_weight)
    )
    return np.where(positive, negatives_below, 1 - positives_below)
