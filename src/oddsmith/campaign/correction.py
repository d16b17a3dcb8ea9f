"""What held-out people really gave, against the income that the policy expected of them.

A list takes those with the highest predictions, and so those whom the policy overrates most.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from oddsmith.arrays import Floats
from oddsmith.numerics.bins import quantile_cuts

# The shares of the expected income below each knot. A third knot follows noise, and costs profit.
_SHARES = 0.05, 0.5
# An assumption: the prior standard deviation of a factor, about 1.
_PRIOR_SPREAD = 0.2
_LIMITS = 0.5, 2.0
# Drawing the line in fits nothing, so it can have knots in the tails too.
_OUTER_SHARES = 0.005, 0.95


@dataclass(frozen=True)
class Correction:
    """A rising broken line from `expected` incomes to `given` ones, in proportion beyond them."""

    expected: list[float]
    given: list[float]

    @classmethod
    def fit(cls, expected: Floats, given: Floats, weights: Floats) -> Self:
        """By estimating equations that match the income given and expected about each knot.

        The less certain a knot's factor is, the nearer to 1 it stays.
        """
        knots = quantile_cuts(expected, _SHARES, "inverted_cdf", weights * expected)
        shares = np.array([_factors(expected, knots, each) for each in np.diag(knots)])
        inverse = np.linalg.pinv((shares * weights * expected) @ shares.T)
        influence = inverse @ (shares * weights * (given - expected))
        prior = _PRIOR_SPREAD**2 * np.eye(len(knots))
        trust = prior @ np.linalg.inv(prior + influence @ influence.T)
        heights = knots * (1 + trust @ influence.sum(axis=1)).clip(*_LIMITS)
        # The line rises at least a tenth as fast as the predictions, so that nobody ties.
        heights = np.maximum.accumulate(heights - knots / 10) + knots / 10
        variance = float((prior - trust @ prior).diagonal().mean())
        return cls(knots.tolist(), heights.tolist()).drawn_in(expected, weights, variance)

    def drawn_in(self, expected: Floats, weights: Floats, variance: float) -> Self:
        """With the same total, but nearer to the mean, for factors that are unsure by `variance`.

        A list grows where the line errs upwards, so it would follow the line's own error too.
        Tweedie's formula takes that off at every cost, if the incomes are about log-normal.
        """
        incomes = expected * self.factors(expected)
        logs, money = np.log(incomes.clip(1e-300)), weights * incomes
        spread = np.average((logs - np.average(logs, weights=money)) ** 2, weights=money)
        shares = *_SHARES, *_OUTER_SHARES
        knots = quantile_cuts(expected, shares, "inverted_cdf", weights * expected)
        heights = (knots * self.factors(knots)) ** (spread / (spread + variance + 1e-300))
        heights *= money.sum() / (weights @ (expected * _factors(expected, knots, heights)))
        return type(self)(knots.tolist(), heights.tolist())

    @property
    def inverse(self) -> Self:
        return type(self)(self.given, self.expected)

    def factors(self, income: Floats) -> Floats:
        """What to multiply each of these expected incomes by."""
        return _factors(income, np.array(self.expected), np.array(self.given))


def _factors(income: Floats, knots: Floats, heights: Floats) -> Floats:
    inside = income.clip(knots[0], knots[-1])
    return np.asarray(np.interp(inside, knots, heights) / inside)
