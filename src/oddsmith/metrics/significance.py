"""How far outcomes stray from their probabilities, and whether chance explains it.

Tails come from the saddlepoint approximation. A normal or chi-squared one raises false alarms
wherever only a few of either outcome are expected, or a few rows hold most of the weight.
"""

from dataclasses import dataclass
from functools import cached_property
from math import erfc
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from oddsmith.arrays import Bools, Floats, Ints
from oddsmith.numerics.bins import assign_bins, equal_count_edges
from oddsmith.numerics.curves import logit, sigmoid
from oddsmith.numerics.logistic import fit_shift
from oddsmith.numerics.ties import pool_ties
from oddsmith.stats import wilson_interval
from oddsmith.weights import WeightKind, outcome_ratio, score_strata, variance_weights

_BINS = 10


class Rates(NamedTuple):
    """What some cases were promised and what they got, with its 95% Wilson interval."""

    mean_probability: float
    observed: float
    low: float
    high: float


@dataclass(frozen=True)
class Cases:
    """Rows under either kind of weight. Each is `copies` independent cases of one `weight`.

    `strata` is None unless there are sampling weights, whose `outcome_ratio` is then `ratio`.
    """

    p: Floats
    positive: Bools
    copies: Floats
    weight: Floats
    strata: Ints | None = None
    ratio: float = 1.0

    @classmethod
    def of(cls, p: Floats, positive: Bools, weights: Floats, kind: WeightKind) -> "Cases":
        """The rows whose weight is above 0, in their order."""
        kept = weights > 0
        p, positive, weights = p[kept], positive[kept], weights[kept]
        if kind == "counts":
            return cls(p, positive, weights, np.ones(len(p)))
        strata, weights = score_strata(p), weights / weights.max()
        ratio = outcome_ratio(strata, positive, weights)
        return cls(p, positive, np.ones(len(p)), weights, strata, ratio)

    def take(self, rows: Ints | Bools) -> "Cases":
        """Some of the rows. They may have been sampled otherwise than the rest."""
        p, positive, weight = self.p[rows], self.positive[rows], self.weight[rows]
        if self.strata is None:
            return Cases(p, positive, self.copies[rows], weight)
        ratio = outcome_ratio(self.strata[rows], positive, weight, self.ratio)
        return Cases(p, positive, self.copies[rows], weight, self.strata[rows], ratio)

    def split(self, codes: Ints) -> dict[int, "Cases"]:
        """The rows of each code that occurs."""
        order = np.argsort(codes, kind="stable")
        found, starts = np.unique(codes[order], return_index=True)
        return dict(zip(found.tolist(), map(self.take, np.split(order, starts[1:])), strict=True))

    @cached_property
    def count(self) -> float:
        """How many cases were observed."""
        return float(self.copies.sum())

    @cached_property
    def mass(self) -> Floats:
        """Each row's weight in a mean."""
        return self.copies * self.weight

    @cached_property
    def variance_weight(self) -> Floats:
        """What multiplies each row's p (1 - p) in the variance of a weighted sum."""
        return self.copies * variance_weights(self.positive, self.weight, self.ratio)

    @cached_property
    def variance(self) -> Floats:
        """Each row's part in the variance of the weighted positives, if it is calibrated."""
        return self.variance_weight * self.p * (1 - self.p)

    @cached_property
    def bins(self) -> Ints:
        """Each row's bin, of ten with equal weight, as in `reliability_table`."""
        scores, weight, _ = pool_ties(self.p, self.positive, self.mass)
        are_few = len(scores) <= _BINS
        return assign_bins(
            self.p, scores[1:] if are_few else equal_count_edges(scores, weight, _BINS)
        )

    def rates(self) -> Rates:
        total = float(self.mass.sum())
        observed = min(float(self.mass @ self.positive) / total, 1.0)
        size = total**2 / self.variance_weight.sum()
        interval = wilson_interval(observed * size, size)
        return Rates(float(self.mass @ self.p) / total, observed, *interval)

    def p_value(self, contrast: Floats | float = 1.0) -> float:
        """The two-sided chance of a weighted sum of contrast * (y - p) so far from 0."""
        p, positive = self.p, self.positive
        if positive[p == 0].any() or not positive[p == 1].all():
            return 0.0
        # Where an outcome was undersampled, the sample has other odds than the population, and a
        # row's weight changes with its outcome.
        if_negative = self.weight / np.where(positive, self.ratio, 1)
        step = contrast * if_negative * (self.ratio * (1 - p) + p)
        log_odds = (logit(p) - np.log(self.ratio)) * np.where(step < 0, -1, 1)
        kept = np.isfinite(log_odds) & (np.abs(step) > 1e-9 * np.abs(step).max())
        happened = positive ^ (step < 0)
        return _two_tails(log_odds[kept], happened[kept], np.abs(step[kept]), self.copies[kept])


def calibration_p_value(cases: Cases) -> float:
    """Three tests with Bonferroni's correction: of the mean, of the slope, and of the ten bins.

    The last is Hosmer and Lemeshow's, with each bin's normal score taken from its true tail.
    """
    from scipy.special import chdtrc  # slow to import

    tails = [each.p_value() for each in cases.split(cases.bins).values()]
    if min(tails) < 1e-300:
        return 0.0
    if len(tails) == 1:
        return tails[0]
    statistic = sum(NormalDist().inv_cdf(tail / 2) ** 2 for tail in tails)
    log_odds = logit(cases.p).clip(-20, 20)
    centred = log_odds - cases.variance @ log_odds / max(cases.variance.sum(), 1e-300)
    tests = cases.p_value(), cases.p_value(centred), float(chdtrc(len(tails), statistic))
    return min(len(tests) * min(tests), 1.0)


def _two_tails(log_odds: Floats, happened: Bools, step: Floats, copies: Floats) -> float:
    """Barndorff-Nielsen's r*, for the sum of the steps of the events that happened."""
    p = sigmoid(log_odds)
    variance = copies * p * sigmoid(-log_odds) + 1e-300
    if not len(p):
        return 1.0
    # In units of the typical step, so that half a unit is the continuity correction.
    step = step / (variance / variance.sum() @ step)
    weights = copies * step
    excess = float(weights @ (happened - p))
    if abs(excess) <= 0.5:
        return 1.0
    total = float(weights @ happened - np.sign(excess) / 2)
    shift = fit_shift(log_odds, weights, total, step)
    tilted = log_odds + shift * step
    cumulant = copies @ (np.logaddexp(0, tilted) - np.logaddexp(0, log_odds))
    root = np.sqrt(max(2 * (shift * total - cumulant), 0))
    if root < 0.1:  # the formula divides by it
        return erfc(root / np.sqrt(2))
    spread = np.sqrt((weights * step) @ (sigmoid(tilted) * sigmoid(-tilted)))
    wald = 2 * np.sinh(min(abs(shift), 700) / 2) * spread
    found = erfc((root + np.log(max(wald, 1e-300) / root) / root) / np.sqrt(2))
    # Uneven steps can throw the correction far off. Chernoff's bound always holds.
    return min(found, float(2 * np.exp(-(root**2) / 2)), 1.0)
