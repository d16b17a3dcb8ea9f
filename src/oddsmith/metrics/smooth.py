"""Calibration without bins: a line in the log-odds, and a smooth curve."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from oddsmith import checks
from oddsmith.errors import InputError
from oddsmith.metrics.shared import counts, pool_probabilities, probability_rows, table
from oddsmith.metrics.significance import Cases
from oddsmith.numerics.curves import log_odds_range, logit, sigmoid
from oddsmith.numerics.logistic import fit_logistic, fit_shift
from oddsmith.numerics.spline import FREE, TAMED, Curve, band, fit_spline
from oddsmith.numerics.ties import TieGroups
from oddsmith.stats.comparison import Estimate
from oddsmith.stats.intervals import normal_quantile
from oddsmith.weights import WeightKind, require_kind

if TYPE_CHECKING:
    import pandas as pd


class CalibrationLine(NamedTuple):
    """Each has a `value`, `low` and `high`. Calibrated probabilities have 1 and 0."""

    slope: Estimate
    intercept: Estimate


def calibration_line(
    y: ArrayLike,
    p: ArrayLike,
    *,
    level: float = 0.95,
    sample_weight: ArrayLike | None = None,
    weight_kind: WeightKind = "counts",
    pos_label: object = None,
) -> CalibrationLine:
    """The calibration slope and intercept, with Wald intervals.

    The slope is that of a logistic regression on the log-odds of `p`. Under 1, the probabilities
    are too extreme. The intercept is fitted with the slope held at 1. Under 0, they are too high.
    Rows whose `p` is exactly 0 or 1 have no log-odds, and are left out.

    Parameters
    ----------
    y : array of shape (rows,)
        The labels.
    p : array of shape (rows,) or (rows, classes)
        The probability of the positive class, or of each class.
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
    named tuple
        `slope` and `intercept`, each with a `value`, `low` and `high`.

    Examples
    --------
    >>> from oddsmith import metrics
    >>> y, p = [0, 0, 0, 1, 0, 1, 1, 1] * 100, ([0.1] * 4 + [0.9] * 4) * 100
    >>> round(metrics.calibration_line(y, p).slope.value, 2)
    0.5
    """
    checks.require_level(level)
    require_kind(weight_kind)
    cases = Cases.of(*probability_rows(y, p, sample_weight, pos_label), weight_kind)
    kept = (cases.p > 0) & (cases.p < 1)
    log_odds, positive, weights = logit(cases.p[kept]), cases.positive[kept], cases.mass[kept]
    yes, no = log_odds[positive], log_odds[~positive]
    if not (len(yes) and len(no) and yes.min() < no.max() and no.min() < yes.max()):
        raise InputError(
            "There is no finite calibration slope: p has one value, or the two outcomes do not "
            "overlap between 0 and 1. Give more rows, or use the Brier score."
        )
    design = np.stack([log_odds, np.ones(len(log_odds))])
    line = fit_logistic(
        lambda x: np.stack([x, np.ones(len(x))]), log_odds, positive, weights, targets=(0, 1)
    ).coefficients
    shift = fit_shift(log_odds, weights, float(weights @ positive))
    variances = []
    for terms, fitted in ((design, line @ design), (design[1:], log_odds + shift)):
        # The sandwich, which under counts is the inverse of the information.
        curvature = sigmoid(fitted) * sigmoid(-fitted) + 1e-150
        influence = np.linalg.pinv((terms * weights * curvature) @ terms.T)[0] @ terms
        variances.append(influence**2 @ (cases.variance_weight[kept] * curvature))
    half_widths = normal_quantile(level) * np.sqrt(variances)
    pairs = zip((float(line[0]), shift), half_widths.tolist(), strict=True)
    return CalibrationLine(
        *(Estimate(x, x - half_width, x + half_width) for x, half_width in pairs)
    )


def smooth_table(
    y: ArrayLike,
    p: ArrayLike,
    *,
    level: float = 0.95,
    sample_weight: ArrayLike | None = None,
    pos_label: object = None,
) -> "pd.DataFrame":
    """A smooth reliability curve, with its confidence band.

    `observed` is a spline's estimate of the true rate. Unlike the calibrator `Spline`, it may fall,
    and does not lean toward the diagonal. The band holds point by point. `count` is the rows near
    each point, and is 0 at points that only fill a gap.

    Parameters
    ----------
    y : array of shape (rows,)
        The labels.
    p : array of shape (rows,) or (rows, classes)
        The probability of the positive class, or of each class.
    level : float, default 0.95
        The confidence level.
    sample_weight : array of shape (rows,), optional
        How many rows each row counts as.
    pos_label : label, optional
        The positive label, if it is not 1 or True.

    Returns
    -------
    DataFrame
        `probability`, `observed`, `count`, `low` and `high`.

    Examples
    --------
    >>> from oddsmith import metrics
    >>> y, p = [0, 0, 0, 1, 0, 1, 1, 1] * 100, ([0.1] * 4 + [0.9] * 4) * 100
    >>> metrics.smooth_table(y, p)["observed"].iloc[[0, -1]].round(2).tolist()
    [0.25, 0.75]
    """
    checks.require_level(level)
    curve = _curve(pool_probabilities(y, p, sample_weight, pos_label))
    first, last = np.flatnonzero(curve.weight)[[0, -1]]
    curve = Curve(*(each[first : last + 1] for each in curve))
    low, high = band(*curve[2:], z=normal_quantile(level))
    return table(
        probability=sigmoid(curve.knots),
        observed=sigmoid(curve.log_odds),
        count=counts(curve.weight, sample_weight),
        low=sigmoid(low),
        high=sigmoid(high),
    )


def ici(
    y: ArrayLike, p: ArrayLike, *, sample_weight: ArrayLike | None = None, pos_label: object = None
) -> float:
    """The integrated calibration index: the mean distance from `p` to the smooth curve.

    Parameters
    ----------
    y : array of shape (rows,)
        The labels.
    p : array of shape (rows,) or (rows, classes)
        The probability of the positive class, or of each class.
    sample_weight : array of shape (rows,), optional
        How many rows each row counts as.
    pos_label : label, optional
        The positive label, if it is not 1 or True.

    Returns
    -------
    float
        Lower is better.

    Examples
    --------
    >>> from oddsmith import metrics
    >>> y, p = [0, 0, 0, 1, 0, 1, 1, 1] * 100, ([0.1] * 4 + [0.9] * 4) * 100
    >>> round(metrics.ici(y, p), 2)
    0.15
    """
    pooled = pool_probabilities(y, p, sample_weight, pos_label)
    curve = _curve(pooled)
    fitted = sigmoid(np.interp(logit(pooled.scores), curve.knots, curve.log_odds))
    # Exact zeros and ones stand at the ends of the rows, not at those of the knots.
    ends = sigmoid(curve.log_odds[np.flatnonzero(curve.weight)[[0, -1]]])
    fitted = np.select([pooled.scores == 0, pooled.scores == 1], list(ends), fitted)
    return float(np.average(np.abs(fitted - pooled.scores), weights=pooled.weight))


def _curve(pooled: TieGroups) -> Curve:
    log_odds = logit(pooled.scores).clip(*log_odds_range(pooled.scores))
    return fit_spline(pooled._replace(scores=log_odds), (FREE, TAMED))
