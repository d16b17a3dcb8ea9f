"""Alternate descents, which round and set rows aside, with checks of every row in float64.

Each descent starts from exact residuals, so its rounding errors are in proportion to how far it
moves, and fade as the fit converges.
"""

import logging
import warnings
from dataclasses import replace

import numpy as np

from oddsmith.arrays import Bools, Floats
from oddsmith.checks import require_both_classes
from oddsmith.svm.fast.descent import Work, descend
from oddsmith.svm.fast.dual import Dual
from oddsmith.svm.fast.kernels import Panels, Reals, largest_kernel
from oddsmith.svm.model import Model
from oddsmith.svm.problem import Problem
from oddsmith.threads import Threads

logger = logging.getLogger(__name__)

# Tuning; descent.py has the rest.
# The first check comes at this many tolerances, to recall rows set aside too soon.
FIRST_CHECK = 10.0
# Later descents aim at this share of the tolerance, which leaves room for their rounding.
AIM = 0.95

# A fit gives up after this many SMO steps (or so many a row, if that is more), or checks.
STEP_LIMIT, STEP_LIMIT_PER_ROW = 50_000_000, 500
CHECK_LIMIT = 100

_FLOAT32_EPSILON = float(np.finfo(np.float32).eps)
# Sizes between this and its inverse can be squared and summed in float32.
_FLOAT32_RANGE = 1e12


def solve(
    features: Floats,
    positive: Bools,
    problem: Problem,
    *,
    weights: Floats | None = None,
    cache_mb: float = 0,
    start: Model | None = None,
) -> Model:
    """Train an SVM, from `start` if given. There is no kernel cache, so `cache_mb` is unused.

    Equal rows of one class become one support vector, with the sum of their coefficients.
    """
    require_both_classes(positive, weights)
    dual = Dual.at_zero(features, positive, problem, weights)
    kernel, tolerance, work = problem.kernel, problem.tolerance, Work()
    step_limit = max(STEP_LIMIT, STEP_LIMIT_PER_ROW * len(dual.rows))
    working_rows = _working_rows(dual, problem)
    logger.info("%d distinct rows of %d, in %s", len(dual.rows), len(features), working_rows.dtype)

    with Threads() as threads:
        exact = Panels(dual.rows, kernel, np.float64, threads)
        if start is not None:
            _move_to(dual.coefficients_near(start), dual, exact, work)
        for check in range(CHECK_LIMIT):
            gap_before = dual.gap()
            if gap_before < tolerance or work.steps >= step_limit:
                break
            working = replace(
                dual,
                rows=working_rows,
                coefficients=dual.coefficients.copy(),
                residuals=dual.residuals.copy(),
            )
            target = tolerance * (AIM if check else FIRST_CHECK)
            coefficients, active, running = descend(
                working, kernel, target, step_limit, threads, work
            )
            _move_to(coefficients, dual, exact, work)
            drift = np.ptp(dual.residuals[active] - running)
            logger.info("checked in float64: gap %.3g, rounding error %.1g", dual.gap(), drift)
            stalled = check > 0 and dual.gap() >= gap_before
            if drift > target or stalled:
                working_rows = dual.rows

    logger.info("%s", work)
    if not dual.gap() < tolerance:
        warnings.warn(
            f"The fast solver stopped before converging: after {work.steps:,} steps the KKT gap is "
            f"{dual.gap():.3g}, not below {tolerance:g}. Scale the features, lower C or raise tol.",
            RuntimeWarning,
            stacklevel=2,
        )
    support = np.flatnonzero(dual.coefficients)
    return Model(kernel, dual.rows[support], dual.coefficients[support], dual.intercept())


def _move_to(coefficients: Floats, dual: Dual, exact: Panels, work: Work) -> None:
    change = coefficients - dual.coefficients
    moved = np.flatnonzero(change)
    dual.residuals -= exact.sums(dual.rows[moved], change[moved])
    dual.coefficients = coefficients
    work.check_kernels += len(moved) * len(dual.rows)


def _working_rows(dual: Dual, problem: Problem) -> Reals:
    """The rows in float32 if one rounded kernel value, times a typical C, is well within tol."""
    kernel = problem.kernel
    largest = largest_kernel(kernel, dual.rows)
    # The RBF kernel sees only differences, so centring costs nothing and saves digits.
    rows = dual.rows - dual.rows.mean(axis=0) if kernel.name == "rbf" else dual.rows
    penalty = max(np.median(dual.upper[dual.upper > 0]), -np.median(dual.lower[dual.lower < 0]))
    accurate = _FLOAT32_EPSILON * max(1, largest * penalty) < problem.tolerance / 10
    in_range = all(
        1 / _FLOAT32_RANGE < size < _FLOAT32_RANGE
        for size in (np.abs(rows).max(), largest, kernel.gamma, penalty)
    )
    return rows.astype(np.float32) if accurate and in_range else dual.rows
