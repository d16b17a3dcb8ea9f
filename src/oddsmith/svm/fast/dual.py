"""The dual problem, in signed coefficients b = y alpha.

    maximise  y.b - b.Kb / 2   subject to   sum(b) = 0,   lower <= b <= upper

Its gradient y - Kb is called the residual. At the optimum, no row whose coefficient can rise has a
higher residual than a row whose coefficient can fall. The KKT gap is the largest such excess.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from oddsmith.arrays import Bools, Floats, Ints
from oddsmith.svm.fast.kernels import Reals
from oddsmith.svm.model import Model
from oddsmith.svm.problem import Problem


@dataclass
class Dual:
    """Some rows of the problem, with their coefficients and residuals so far."""

    rows: Reals
    lower: Floats
    upper: Floats
    coefficients: Floats
    residuals: Floats

    @classmethod
    def at_zero(
        cls, features: Floats, positive: Bools, problem: Problem, weights: Floats | None
    ) -> Self:
        """Equal rows of one class become one row with the sum of their penalties."""
        if weights is not None:
            counted = weights > 0
            features, positive, weights = features[counted], positive[counted], weights[counted]
        _, first, group = np.unique(_keys(features, positive), True, True)
        # Sorting makes the result independent of the order of the rows. Shuffling then spreads
        # the first working sets, chosen among tied residuals, over the whole data.
        order = np.random.default_rng(0).permutation(len(first))
        first, totals = first[order], np.bincount(group, weights)[order]
        positive = positive[first]
        return cls(
            rows=np.asarray(features[first], dtype=np.float64),
            lower=np.where(positive, 0.0, -problem.c_neg * totals),
            upper=np.where(positive, problem.c_pos * totals, 0.0),
            coefficients=np.zeros(len(first)),
            residuals=np.where(positive, 1.0, -1.0),
        )

    def subset(self, chosen: Ints) -> "Dual":
        return Dual(*(values.take(chosen, axis=0) for values in vars(self).values()))

    def movable_residuals(self) -> tuple[Floats, Floats]:
        """The residuals of rows that can rise (else -inf), and of rows that can fall (else inf)."""
        return (
            np.where(self.coefficients < self.upper, self.residuals, -np.inf),
            np.where(self.coefficients > self.lower, self.residuals, np.inf),
        )

    def free(self) -> Bools:
        return (self.lower < self.coefficients) & (self.coefficients < self.upper)

    def gap(self) -> float:
        rising, falling = self.movable_residuals()
        return float(rising.max() - falling.min())

    def intercept(self) -> float:
        """As in LIBSVM: the mean residual of the free rows, or the middle of what KKT allows."""
        if (free := self.free()).any():
            return float(self.residuals[free].mean())
        rising, falling = self.movable_residuals()
        return float(rising.max() + falling.min()) / 2

    def coefficients_near(self, model: Model) -> Floats:
        """Feasible coefficients from a model's. Vectors that are not among our rows are dropped."""
        coefficients = np.zeros(len(self.rows))
        if model.support_vectors.shape[1] != self.rows.shape[1]:
            return coefficients
        keys = np.concatenate(
            [
                _keys(self.rows, self.upper > 0),
                _keys(model.support_vectors, model.coefficients > 0),
            ]
        )
        ours, theirs = np.split(np.unique(keys, return_inverse=True)[1], [len(self.rows)])
        totals = np.bincount(theirs, model.coefficients, minlength=len(keys))
        coefficients = totals[ours].clip(self.lower, self.upper)
        # Take any surplus from as few rows as possible: scaling would move all off their bounds.
        surplus = coefficients.sum()
        heavier = np.flatnonzero(coefficients * surplus > 0)
        heavier = heavier[np.argsort(np.abs(coefficients[heavier]), kind="stable")]
        sizes = np.abs(coefficients[heavier])
        kept = (np.cumsum(sizes) - abs(surplus)).clip(0, sizes)
        coefficients[heavier] = np.sign(surplus) * kept
        return coefficients


def _keys(features: Reals, positive: Bools) -> NDArray[Any]:
    """Each labelled row as one string of bytes, which sorts far quicker than a row of floats."""
    labelled = np.empty((len(features), features.shape[1] + 1))
    # Adding 0 turns -0.0 into 0.0.
    labelled[:, :-1], labelled[:, -1] = features + 0.0, positive
    return labelled.view(f"V{labelled.itemsize * labelled.shape[1]}").ravel()
