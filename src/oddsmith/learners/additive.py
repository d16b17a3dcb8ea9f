"""Logistic regression on a broken line for each feature."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from oddsmith.arrays import Bools, Floats
from oddsmith.learners.ridge import ridge_logistic

_PIECES = 5


@dataclass(frozen=True)
class Additive:
    """Each feature adds its line's height to the log-odds. A line is flat beyond its knots."""

    intercept: float
    knots: list[list[float]]
    heights: list[list[float]]

    @classmethod
    def fit(cls, features: Floats, positive: Bools, *, c: float) -> Self:
        """Knots lie at quantiles. A small `c` keeps each piece's rise near 0."""
        knots = list(map(_knots, features.T))
        ramps = [
            np.clip((column[:, None] - cuts[:-1]) / np.diff(cuts), 0, 1)
            for column, cuts in zip(features.T, knots, strict=True)
        ]
        # The column of zeros lets the fit go ahead when every feature is constant.
        design = np.column_stack([*ramps, np.zeros(len(features))])
        model = ridge_logistic(c).fit(design, positive)
        rises = np.split(model.coef_[0], np.cumsum([len(cuts) - 1 for cuts in knots]))[:-1]
        return cls(
            float(model.intercept_[0]),
            [cuts.tolist() for cuts in knots],
            [[0.0, *each.cumsum().tolist()] for each in rises],
        )

    def decision_values(self, features: Floats) -> Floats:
        """The log-odds of each row."""
        lines = zip(features.T, self.knots, self.heights, strict=True)
        return self.intercept + np.sum([np.interp(*line) for line in lines], axis=0)


def _knots(column: Floats) -> Floats:
    distinct = np.unique(column)
    if len(distinct) <= _PIECES + 1:
        return distinct
    return np.unique(np.quantile(column, np.linspace(0.01, 0.99, _PIECES + 1)))
