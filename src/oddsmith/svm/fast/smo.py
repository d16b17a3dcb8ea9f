"""Sequential minimal optimisation on one working set, whose kernel matrix is at hand.

Pairs are chosen as in LIBSVM: the worst violator, and the partner with the best second-order gain.
"""

from typing import Any

import numpy as np

from oddsmith.arrays import Floats
from oddsmith.svm.fast import simd
from oddsmith.svm.fast.compiling import compiled, inlined
from oddsmith.svm.fast.kernels import Reals

# Stands in for a curvature of 0 or less, as between equal rows.
_LEAST_CURVATURE = 1e-12


def optimise(
    matrix: Reals,
    coefficients: Floats,
    residuals: Floats,
    lower: Floats,
    upper: Floats,
    *,
    target_gap: float,
    most_steps: int,
) -> int:
    """Improve `coefficients` in place until their gap is below the target. Returns the steps."""
    count, width = matrix.shape
    # Adding a barrier of 0 or infinity hides the rows that cannot move one way, with no branch.
    padded = simd.aligned_empty((4, width), matrix.dtype)
    padded.T[count:] = 0, 0, -np.inf, np.inf
    padded[:, :count] = (
        residuals,
        matrix.diagonal(),
        np.where(coefficients < upper, 0, -np.inf),
        np.where(coefficients > lower, 0, np.inf),
    )
    return _optimise(matrix, *padded, coefficients, lower, upper, target_gap, most_steps)


@inlined
def _position_of_largest(best: Any, starts: Any) -> int:
    """From each lane's best value and the start of the vector that held it. The first wins ties."""
    positions = starts + simd.lane_numbers(best)
    return -int(simd.largest(simd.if_greater(simd.largest(best), best, -np.inf, 0 - positions)))


@inlined
def _move_and_choose(
    matrix: Any, residuals: Any, rise_barrier: Any, i: int, j: int, step: float
) -> int:
    """Apply a step to the residuals, and find the highest among the rows that can rise."""
    width = len(residuals)
    best, starts = simd.filled(matrix, -np.inf), simd.filled(matrix, 0)
    for start in range(0, width, simd.lanes(matrix)):
        change = simd.load(matrix, j * width + start) - simd.load(matrix, i * width + start)
        moved = simd.multiply_add(change, step, simd.load(residuals, start))
        simd.store(residuals, start, moved)
        candidates = moved + simd.load(rise_barrier, start)
        starts = simd.if_greater(candidates, best, start, starts)
        best = simd.maximum(candidates, best)
    return _position_of_largest(best, starts)


@inlined
def _choose_partner(
    matrix: Any, residuals: Any, diagonal: Any, fall_barrier: Any, i: int, highest: float
) -> tuple[int, float]:
    """The row whose fall gains most as row i rises, and the KKT gap."""
    width = len(residuals)
    best = starts = gaps = simd.filled(matrix, 0)
    for start in range(0, width, simd.lanes(matrix)):
        candidates = simd.load(residuals, start) + simd.load(fall_barrier, start)
        slope = simd.maximum(highest - candidates, 0)
        curvature = simd.multiply_add(
            simd.load(matrix, i * width + start), -2, simd.load(diagonal, start) + diagonal[i]
        )
        gain = slope * slope / simd.maximum(curvature, _LEAST_CURVATURE)
        starts = simd.if_greater(gain, best, start, starts)
        best, gaps = simd.maximum(gain, best), simd.maximum(slope, gaps)
    return _position_of_largest(best, starts), simd.largest(gaps)


@compiled("intp({real}[:, ::1], " + "{real}[::1], " * 4 + "f8[::1], " * 3 + "f8, intp)")
def _optimise(
    matrix: Any,
    residuals: Any,
    diagonal: Any,
    rise_barrier: Any,
    fall_barrier: Any,
    coefficients: Any,
    lower: Any,
    upper: Any,
    target_gap: float,
    most_steps: int,
) -> int:
    i, j, step = np.intp(0), np.intp(0), 0.0
    for steps in range(most_steps):
        i = _move_and_choose(matrix, residuals, rise_barrier, i, j, step)
        highest = residuals[i] + rise_barrier[i]
        j, gap = _choose_partner(matrix, residuals, diagonal, fall_barrier, i, highest)
        if not gap > target_gap:
            return steps
        curvature = max(diagonal[i] + diagonal[j] - 2 * matrix[i, j], _LEAST_CURVATURE)
        room_i, room_j = upper[i] - coefficients[i], coefficients[j] - lower[j]
        step = min((highest - residuals[j]) / curvature, min(room_i, room_j))
        # Land on a bound exactly, so that comparisons with it can be exact.
        coefficients[i] = upper[i] if step == room_i else coefficients[i] + step
        coefficients[j] = lower[j] if step == room_j else coefficients[j] - step
        for row in (i, j):
            rise_barrier[row] = 0 if coefficients[row] < upper[row] else -np.inf
            fall_barrier[row] = 0 if coefficients[row] > lower[row] else np.inf
    return most_steps
