"""Pool rows that share a score."""

from typing import NamedTuple

import numpy as np

from oddsmith.arrays import Bools, Floats


class Pooled(NamedTuple):
    """The distinct scores in rising order, with the weight of all and of positive rows at each."""

    scores: Floats
    weight: Floats
    positive_weight: Floats


def pool_ties(scores: Floats, positive: Bools, weights: Floats | None = None) -> Pooled:
    """Sum the rows at each distinct score. Rows of weight 0 are dropped.

    Whatever is computed from the result ignores row order and treats weights as counts.
    """
    if weights is not None:
        kept = weights > 0
        scores, positive, weights = scores[kept], positive[kept], weights[kept]
    order = np.argsort(scores)
    ranked = scores[order]
    starts = np.flatnonzero(np.concatenate(([True], ranked[1:] != ranked[:-1])))
    weights = np.ones(len(ranked)) if weights is None else weights[order]
    return Pooled(
        ranked[starts],
        np.add.reduceat(weights, starts),
        np.add.reduceat(weights * positive[order], starts),
    )
