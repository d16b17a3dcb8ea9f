"""An approximate SVM in linear time: Nystrom features, and a linear SVM on them.

The features of a million rows would not fit in memory, which rules out LIBLINEAR. Newton's method
needs only products with them, so they are computed again each time and never stored. For Newton's
sake the hinge's corner is rounded off, over a width that narrows in stages.
"""

import logging
import warnings

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve
from scipy.optimize import brentq
from threadpoolctl import threadpool_limits

from oddsmith.arrays import Bools, Floats
from oddsmith.checks import require_both_classes, require_count
from oddsmith.svm.fast.dual import Dual
from oddsmith.svm.fast.kernels import Panels, decision_values, largest_kernel
from oddsmith.svm.model import Model
from oddsmith.svm.problem import Kernel, Problem
from oddsmith.threads import Threads

__all__ = ["decision_values", "solve"]

logger = logging.getLogger(__name__)

# The first width takes in every row, so the first step is least squares.
CORNER_WIDTHS = (2.0, 0.5, 0.1, 0.02)
STEPS_PER_WIDTH = 200

# Eigenvalues of the kernel below this share of the largest are mostly rounding.
_KERNEL_CUTOFF = 1e-9
# The Hessian needs a ridge when no row is in the corner, or rounding has made it indefinite.
_LEAST_RIDGE = 1e-14
_BLOCK_ROWS = 4096


def solve(
    features: Floats,
    positive: Bools,
    problem: Problem,
    *,
    weights: Floats | None = None,
    cache_mb: float = 0,
    landmarks: int = 500,
    seed: int = 0,
) -> Model:
    """Train an SVM whose vectors are `landmarks` rows, drawn in proportion to their penalties.

    It stops when a step would gain under tolerance^2 of the objective. `cache_mb` is unused.
    """
    require_count(landmarks, "landmarks")
    require_both_classes(positive, weights)
    merged = Dual.at_zero(features, positive, problem, weights)
    largest_kernel(problem.kernel, merged.rows)
    signs, penalties = np.sign(merged.upper + merged.lower), merged.upper - merged.lower
    chosen = np.random.default_rng(seed).choice(
        len(signs), min(landmarks, len(signs)), replace=False, p=penalties / penalties.sum()
    )
    # LAPACK's rounding depends on its number of threads, and ours does not.
    with Threads() as threads, threadpool_limits(1, "blas"):
        nystrom = _Nystrom(merged.rows, merged.rows[chosen], problem.kernel, threads)
        linear = _LinearSVM(nystrom, signs, penalties)
        converged = [linear.minimise(width, problem.tolerance**2) for width in CORNER_WIDTHS]
    if not converged[-1]:
        warnings.warn(
            "The approximate solver stopped before converging. "
            "Scale the features, lower C or raise tol.",
            RuntimeWarning,
            stacklevel=2,
        )
    coefficients = nystrom.basis @ linear.solution
    return Model(problem.kernel, merged.rows[chosen], coefficients[:-1], float(coefficients[-1]))


class _Nystrom:
    """Products with F = [K(rows, landmarks) K(landmarks, landmarks)^(-1/2), 1]."""

    def __init__(self, rows: Floats, landmarks: Floats, kernel: Kernel, threads: Threads) -> None:
        self.rows, self.landmarks = rows, landmarks
        self.row_panels = Panels(rows, kernel, np.float64, threads)
        self.landmark_panels = Panels(landmarks, kernel, np.float64, threads)
        values, vectors = np.linalg.eigh(self._kernels(landmarks))
        kept = values > _KERNEL_CUTOFF * np.abs(values).max()
        # F = [K(rows, landmarks), 1] @ basis.
        self.basis = np.zeros((len(landmarks) + 1, np.count_nonzero(kept) + 1))
        self.basis[:-1, :-1], self.basis[-1, -1] = vectors[:, kept] / np.sqrt(values[kept]), 1

    def times(self, solution: Floats) -> Floats:
        coefficients = self.basis @ solution
        return self.row_panels.sums(self.landmarks, coefficients[:-1]) + coefficients[-1]

    def transposed_times(self, values: Floats) -> Floats:
        used = np.flatnonzero(values)
        sums = self.landmark_panels.sums(self.rows[used], values[used])
        return np.append(sums, values.sum()) @ self.basis

    def gram(self, weights: Floats) -> Floats:
        """F' diag(weights) F."""
        total = np.zeros((len(self.basis),) * 2)
        # With one sign at a time, the product is of a block with itself, which costs half.
        for sign in (1, -1):
            rows = np.flatnonzero(sign * weights > 0)
            for first in range(0, len(rows), _BLOCK_ROWS):
                some = rows[first : first + _BLOCK_ROWS]
                block = np.column_stack([self._kernels(self.rows[some]), np.ones(len(some))])
                block *= np.sqrt(sign * weights[some])[:, None]
                total += sign * (block.T @ block)
        return self.basis.T @ total @ self.basis

    def _kernels(self, rows: Floats) -> Floats:
        return self.landmark_panels.matrix(rows)[:, : len(self.landmarks)]


class _LinearSVM:
    """Minimises |w|^2 / 2 + the sum of penalty * rounded hinge. `solution` is w, then b."""

    def __init__(self, features: _Nystrom, signs: Floats, penalties: Floats) -> None:
        self.features, self.signs, self.penalties = features, signs, penalties
        size = features.basis.shape[1]
        self.solution = np.zeros(size)
        self.penalised = np.append(np.ones(size - 1), 0)
        self.shortfalls = np.ones(len(signs))
        self.in_corner, self.corner_gram = np.zeros(len(signs), bool), np.zeros((size, size))

    def minimise(self, width: float, tolerance: float) -> bool:
        """Take Newton steps, and say whether they converged."""
        for step in range(STEPS_PER_WIDTH):
            slopes = (self.shortfalls / width).clip(0, 1)
            pulls, w = self.penalties * slopes, self.penalised * self.solution
            objective = w @ w / 2 + pulls @ (self.shortfalls - slopes * width / 2)
            gradient = w - self.features.transposed_times(self.signs * pulls)
            direction = self._newton_direction(gradient, width)
            if -gradient @ direction <= 2 * tolerance * objective:
                logger.info("width %g: objective %.7g after %d steps", width, objective, step)
                return True
            self._move_along(direction, width)
        return False

    def _newton_direction(self, gradient: Floats, width: float) -> Floats:
        # Only rows in the corner have curvature, and few enter or leave it at each step.
        before, now = self.in_corner, (self.shortfalls > 0) & (self.shortfalls < width)
        self.corner_gram += self.features.gram(self.penalties * (1.0 * now - before))
        self.in_corner = now
        hessian = np.diag(self.penalised) + self.corner_gram / width
        ridge = _LEAST_RIDGE * max(hessian.max(), 1)
        while True:
            try:
                return -cho_solve(cho_factor(hessian + ridge * np.eye(len(hessian))), gradient)
            except LinAlgError:
                ridge *= 100

    def _move_along(self, direction: Floats, width: float) -> None:
        gains = self.signs * self.features.times(direction)
        weighted_gains = self.penalties * gains

        def derivative(length: float) -> float:
            slopes = ((self.shortfalls - length * gains) / width).clip(0, 1)
            w = self.penalised * (self.solution + length * direction)
            return float(w @ direction - slopes @ weighted_gains)

        length = 1.0
        if derivative(1) > 0:
            overshoots = derivative(0) < 0
            length = (
                brentq(derivative, 0, 1, xtol=1e-30, rtol=1e-6, disp=False) if overshoots else 0
            )
        self.solution += length * direction
        self.shortfalls -= length * gains
