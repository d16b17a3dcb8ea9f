"""Measures of the order that scores put rows in. Tied rows count pro rata."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from oddsmith.arrays import Floats
from oddsmith.checks import as_array
from oddsmith.errors import InputError
from oddsmith.metrics.shared import pool_scores, totals_before
from oddsmith.numerics.ties import Pooled


def auc(
    y: ArrayLike,
    scores: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    pos_label: object = None,
) -> float:
    """The area under the ROC curve: how often a positive outscores a negative, a tie being half."""
    pooled = pool_scores(y, scores, sample_weight, pos_label)
    positives, negatives = pooled.positive_weight, pooled.weight - pooled.positive_weight
    up_to = np.cumsum(negatives)
    return float(np.average((up_to - negatives / 2) / up_to[-1], weights=positives))


def gain(
    y: ArrayLike,
    scores: ArrayLike,
    depth: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    pos_label: object = None,
) -> Any:
    """The share of all positives that the top `depth` of rows holds.

    `depth` is a share from 0 to 1, which gives a float, or an array of them, which gives an array.
    """
    depths, gains = gain_corners(pool_scores(y, scores, sample_weight, pos_label))
    return _like_depth(np.interp(_as_depth(depth), depths, gains))


def lift(
    y: ArrayLike,
    scores: ArrayLike,
    depth: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    pos_label: object = None,
) -> Any:
    """The positive rate in the top `depth` of rows, over the rate in all: gain / depth.

    `depth` is as in `gain`. At depth 0 the lift is its limit, that of the highest score.
    """
    depths, gains = gain_corners(pool_scores(y, scores, sample_weight, pos_label))
    # Lift is constant within the first tie, so moving to that tie's end avoids 0 / 0.
    at = np.maximum(_as_depth(depth), depths[1])
    return _like_depth(np.interp(at, depths, gains) / at)


def gain_corners(pooled: Pooled) -> tuple[Floats, Floats]:
    """Depth and gain at 0 and after each distinct score, from the top. Gain is linear between."""
    rows = totals_before(pooled.weight[::-1])
    positives = totals_before(pooled.positive_weight[::-1])
    return rows / rows[-1], positives / positives[-1]


def _as_depth(depth: ArrayLike) -> Floats:
    shares = as_array(depth, "depth")
    outside = shares[(shares < 0) | (shares > 1)]
    if len(outside):
        raise InputError(f"depth cannot be {outside[0]:g}. Give a share from 0 to 1: 0.1 for 10%.")
    return shares


def _like_depth(values: Any) -> Any:
    return values if np.ndim(values) else float(values)
