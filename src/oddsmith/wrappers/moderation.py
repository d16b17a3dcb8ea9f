"""Moderated SVM outputs, after Kwok (1999). The formulas are rebuilt at second hand.

The SVM is read as the mode of a posterior with energy |w|^2 / 2C + the sum of hinge losses. A
Gaussian around that mode, with the intercept held fixed, gives each decision value a variance, and
the moderated output is the mean of the SVM's likelihood over that Gaussian.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit

from oddsmith.arrays import Bools, Floats
from oddsmith.svm.model import Model
from oddsmith.svm.problem import Kernel

_BLOCK_ROWS = 1024
_SMALLEST_EIGENVALUE = 1e-13
# The likelihood has kinks at -1 and 1 and is flat beyond 40, so quadrature goes piece by piece.
_PIECES = (-np.inf, -40.0, -1.0, 1.0, 40.0, np.inf)
_NODES, _NODE_WEIGHTS = np.polynomial.legendre.leggauss(40)
_STANDARD_DEVIATIONS = 8.0


@dataclass(frozen=True, eq=False)
class Moderation:
    """The variance at x is scale * (K(x, x) - |K(x, landmarks) @ projection|^2).

    `shift` is added to the log-odds of the moderated output.
    """

    model: Model
    landmarks: Floats
    projection: Floats
    scale: float
    shift: float = 0.0

    def variances(self, features: Floats) -> Floats:
        """The posterior variance of each row's decision value."""
        kernel, variances = self.model.kernel, np.empty(len(features))
        for rows in _blocks(len(features)):
            explained = kernel.matrix(features[rows], self.landmarks) @ self.projection
            variances[rows] = _diagonal(kernel, features[rows]) - np.square(explained).sum(axis=1)
        return self.scale * np.maximum(variances, 0)

    def probabilities(self, features: Floats) -> Floats:
        """P(positive) for each row. Equal rows are scored once, so they tie exactly."""
        distinct, row_of = np.unique(features, axis=0, return_inverse=True)
        moderated = mean_likelihood(self.model.decision_values(distinct), self.variances(distinct))
        return expit(_log_odds(moderated) + self.shift)[row_of]


def moderate(
    model: Model,
    features: Floats,
    positive: Bools,
    *,
    c_pos: float,
    c_neg: float,
    weights: Floats | None = None,
    eta: float = 1.0,
    rank: int = 1000,
    correct_prior: bool = True,
    seed: int = 0,
) -> Moderation:
    """Moderate an SVM, given the rows and penalties it was trained with. Checks nothing.

    C is the smaller penalty, and a row of the other class counts as many times as its penalty is
    greater. The other options are those of `ModeratedSVM`.
    """
    counts = np.ones(len(features)) if weights is None else weights
    shortfall = 1 - np.where(positive, 1, -1) * model.decision_values(features)
    curvature = np.where(positive, c_pos, c_neg) * counts * hinge_curvature(shortfall, eta)
    bent = curvature > 0
    distinct, row_of = np.unique(features[bent], axis=0, return_inverse=True)
    curvature = np.bincount(row_of, curvature[bent], len(distinct)).astype(np.float64)
    landmarks = distinct
    if len(distinct) > rank:
        generator = np.random.default_rng(seed)
        landmarks = generator.choice(distinct, rank, replace=False, p=curvature / curvature.sum())
    projection = _projection(model.kernel, landmarks, distinct, curvature)
    moderation = Moderation(model, landmarks, projection, float(min(c_pos, c_neg)))
    if not correct_prior:
        return moderation
    shift = _shift_to_base_rate(moderation.probabilities(features), positive, counts)
    return replace(moderation, shift=shift)


def hinge_curvature(shortfall: Floats, eta: float) -> Floats:
    """The second derivative of the smoothed hinge u * sigmoid(eta u), clipped at 0."""
    step = expit(eta * shortfall)
    return np.maximum(eta * step * (1 - step) * (2 + eta * shortfall * (1 - 2 * step)), 0)


def mean_likelihood(means: Floats, variances: Floats) -> Floats:
    """The mean of P(positive | a) = sigmoid(a + clip(a, -1, 1)) where a is Gaussian."""
    averaged = np.empty(len(means))
    for rows in _blocks(len(means)):
        mean = means[rows, None]
        deviation = np.maximum(np.sqrt(variances[rows, None]), 1e-12)
        total, mass = np.zeros((2, len(mean)))
        cuts = [
            np.clip((cut - mean) / deviation, -_STANDARD_DEVIATIONS, _STANDARD_DEVIATIONS)
            for cut in _PIECES
        ]
        for low, high in pairwise(cuts):
            standard = (high + low) / 2 + (high - low) / 2 * _NODES
            density = (high - low) * _NODE_WEIGHTS * np.exp(-(standard**2) / 2)
            value = mean + deviation * standard
            total += (density * expit(value + value.clip(-1, 1))).sum(axis=1)
            mass += density.sum(axis=1)
        averaged[rows] = total / mass
    return averaged


def _projection(kernel: Kernel, landmarks: Floats, features: Floats, curvature: Floats) -> Floats:
    """Works in the span of the landmarks (Nyström's method), where every row adds its curvature.

    Outside that span the prior's variance remains. With all rows as landmarks, this is exact.
    """
    spread, axes = np.linalg.eigh(kernel.matrix(landmarks, landmarks))
    kept = spread > _SMALLEST_EIGENVALUE * spread.max(initial=0)
    basis = axes[:, kept] / np.sqrt(spread[kept])
    hessian = np.zeros((basis.shape[1], basis.shape[1]))
    for rows in _blocks(len(features)):
        mapped = kernel.matrix(features[rows], landmarks) @ basis * np.sqrt(curvature[rows, None])
        hessian += mapped.T @ mapped
    strength, directions = np.linalg.eigh(hessian)
    strength = np.maximum(strength, 0)
    return basis @ (directions * np.sqrt(strength / (1 + strength)))


def _shift_to_base_rate(probabilities: Floats, positive: Bools, counts: Floats) -> float:
    log_odds, base_rate = _log_odds(probabilities), np.average(positive, weights=counts)

    def excess(shift: float) -> float:
        return float(np.average(expit(log_odds + shift), weights=counts) - base_rate)

    bound = np.abs(log_odds).max() + abs(logit(base_rate)) + 1
    return float(brentq(excess, -bound, bound))


def _log_odds(probabilities: Floats) -> Floats:
    """Finite even where a probability has rounded to 0 or 1."""
    return logit(probabilities.clip(np.finfo(float).tiny, np.nextafter(1.0, 0.0)))


def _diagonal(kernel: Kernel, features: Floats) -> Floats:
    """K(x, x) for each row."""
    if kernel.name == "rbf":
        return np.ones(len(features))
    norms = np.square(features).sum(axis=1)
    return (
        norms if kernel.name == "linear" else (kernel.gamma * norms + kernel.coef0) ** kernel.degree
    )


def _blocks(rows: int) -> Iterator[slice]:
    return (slice(first, first + _BLOCK_ROWS) for first in range(0, rows, _BLOCK_ROWS))
