"""Close the KKT gap by rounds: choose a working set, optimise it, update the other residuals.

A row's coefficient moves many times within a round, but reaches the other rows only once. That is
the saving over plain SMO, which pays for two whole rows of the kernel at every step.
"""

import logging
from dataclasses import dataclass

import numpy as np

from oddsmith.arrays import Floats, Ints
from oddsmith.svm.fast import simd, smo
from oddsmith.svm.fast.dual import Dual
from oddsmith.svm.fast.kernels import Panels
from oddsmith.svm.problem import Kernel
from oddsmith.threads import Threads

logger = logging.getLogger(__name__)

# Tuning. These change the work, and the answer only within the tolerance.
# Larger working sets mean fewer updates, but a larger matrix, and more SMO on one thread.
SMALLEST_SET, LARGEST_SET = 384, 2048
# Between those, a set has this many places for each free row, or for each root of the rows.
SET_PER_FREE_ROW, SET_PER_ROOT = 3, 4
# Up to this share of a set are free rows from the one before. With none, rounds undo each other.
KEPT_SHARE = 0.5
# A round ends when its set's gap has fallen to this share of the whole gap,
ROUND_GAP_SHARE = 0.2
# or after this many steps.
ROUND_STEPS = 30_000
# A row at a bound is set aside once its residual is this many gaps clear of any violation,
SHRINK_MARGIN = 0.1
# provided that this share of the rows can go at once.
SHRINK_SHARE = 0.1
# Rounding can keep a descent from its target for ever, so it stops for a check after this much.
DESCENT_ROUNDS, DESCENT_STEPS = 1500, 3_000_000

_ROUNDS_PER_RECORD = 50


@dataclass
class Work:
    """What a fit has done so far. Unlike time, these counts are the same on every run."""

    rounds: int = 0
    steps: int = 0
    rows_scanned_by_steps: int = 0
    rows_scanned_by_rounds: int = 0
    set_kernels: int = 0
    update_kernels: int = 0
    check_kernels: int = 0


def descend(
    active: Dual, kernel: Kernel, target_gap: float, step_limit: int, threads: Threads, work: Work
) -> tuple[Floats, Ints, Floats]:
    """Work in the precision of `active.rows` until the rows not set aside meet the target.

    Returns every coefficient, the rows that stayed active, and their running residuals.
    """
    dtype = active.rows.dtype
    coefficients, places = active.coefficients.copy(), np.arange(len(active.rows))
    panels = Panels(active.rows, kernel, dtype, threads)
    widest = min(LARGEST_SET, len(places)) + simd.VECTOR_BYTES
    memory = simd.aligned_empty((widest * widest,), dtype)
    kept = np.empty(0, np.intp)
    step_limit = min(step_limit, work.steps + DESCENT_STEPS)
    for _ in range(DESCENT_ROUNDS):
        rising, falling = active.movable_residuals()
        highest, lowest = rising.max(), falling.min()
        gap = highest - lowest
        if not gap > target_gap or work.steps >= step_limit:
            break
        margin = SHRINK_MARGIN * gap
        needed = (rising >= lowest - margin) | (falling <= highest + margin)
        needed[kept] = True
        if (
            np.count_nonzero(needed) < (1 - SHRINK_SHARE) * len(needed)
            and len(needed) > SMALLEST_SET
        ):
            staying = np.flatnonzero(needed)
            active, places = active.subset(staying), places[staying]
            rising, falling, kept = rising[staying], falling[staying], staying.searchsorted(kept)
            panels = Panels(active.rows, kernel, dtype, threads)

        chosen = _choose_set(rising, falling, kept, _set_size(active))
        subset = active.subset(chosen)
        steps = smo.optimise(
            Panels(subset.rows, kernel, dtype, threads).matrix(subset.rows, memory),
            subset.coefficients,
            # Only differences matter, and float32 holds them best near 0.
            subset.residuals - (highest + lowest) / 2,
            subset.lower,
            subset.upper,
            target_gap=target_gap if len(chosen) == len(places) else ROUND_GAP_SHARE * gap,
            most_steps=ROUND_STEPS,
        )
        change = subset.coefficients - active.coefficients[chosen]
        moved = np.flatnonzero(change)
        active.residuals -= panels.sums(subset.rows[moved], change[moved])
        active.coefficients[chosen] = coefficients[places[chosen]] = subset.coefficients
        # Newcomers go first, so that the kept rows take turns.
        free, was_kept = chosen[subset.free()], np.zeros(len(places), bool)
        was_kept[kept] = True
        kept = free[np.argsort(was_kept[free], kind="stable")]

        work.rounds += 1
        work.steps += steps
        work.rows_scanned_by_steps += steps * len(chosen)
        work.rows_scanned_by_rounds += len(places)
        work.set_kernels += len(chosen) ** 2
        work.update_kernels += len(moved) * len(places)
        logger.log(
            logging.DEBUG if work.rounds % _ROUNDS_PER_RECORD else logging.INFO,
            "round %d: gap %.3g, %d active rows, %d moved in %d steps",
            *(work.rounds, gap, len(places), len(moved), steps),
        )
        if not len(moved):
            break
    return coefficients, places, active.residuals


def _set_size(active: Dual) -> int:
    wanted = max(
        SET_PER_FREE_ROW * np.count_nonzero(active.free()), SET_PER_ROOT * len(active.rows) ** 0.5
    )
    return int(min(max(wanted, SMALLEST_SET), LARGEST_SET))


def _choose_set(rising: Floats, falling: Floats, kept: Ints, size: int) -> Ints:
    """The kept rows, and the worst violators in each direction."""
    if len(rising) <= size:
        return np.arange(len(rising))
    taken = np.zeros(len(rising), bool)
    taken[kept[: int(KEPT_SHARE * size)]] = True
    for urgency, share in ((rising, 2), (-falling, 1)):
        wanted = (size - np.count_nonzero(taken)) // share
        candidates = np.flatnonzero((urgency > -np.inf) & ~taken)
        if len(candidates) > wanted:
            candidates = candidates[np.argpartition(urgency[candidates], -wanted)[-wanted:]]
        taken[candidates] = True
    return np.flatnonzero(taken)
