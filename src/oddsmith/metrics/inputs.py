"""Check the arguments that the measures share."""

import numpy as np
from numpy.typing import ArrayLike

from oddsmith import checks
from oddsmith.arrays import Bools, Floats
from oddsmith.errors import InputError
from oddsmith.numerics.ties import Pooled, pool_ties
from oddsmith.stats.inputs import as_array


def row_weights(sample_weight: ArrayLike | None, rows: int) -> Floats:
    """The weight of each row, which is 1 unless given."""
    weights = checks.as_weights(sample_weight, rows)
    return np.ones(rows) if weights is None else weights


def one_or_each(values: ArrayLike, name: str, rows: int) -> Floats:
    """A number for each row, from one for all or one each."""
    numbers = as_array(values, name)
    if numbers.shape not in ((), (rows,), (rows, 1)):
        raise InputError(f"{name} has shape {numbers.shape}. Give one number, or one a row.")
    return np.broadcast_to(numbers.reshape(-1), rows)


def probability_rows(
    y: ArrayLike, p: ArrayLike, sample_weight: ArrayLike | None, pos_label: object
) -> tuple[Floats, Bools, Floats]:
    """Each row's probability, whether it is positive, and its weight."""
    positive = checks.as_labels(y, pos_label=pos_label)
    probabilities = checks.as_probabilities(p, "p")
    checks.require_same_length(y=positive, p=probabilities)
    return probabilities, positive, row_weights(sample_weight, len(positive))


def pool_probabilities(
    y: ArrayLike, p: ArrayLike, sample_weight: ArrayLike | None, pos_label: object
) -> Pooled:
    """The rows summed at each distinct probability."""
    return pool_ties(*probability_rows(y, p, sample_weight, pos_label))


def pool_scores(
    y: ArrayLike, scores: ArrayLike, sample_weight: ArrayLike | None, pos_label: object
) -> Pooled:
    """The rows summed at each distinct score. Both classes must be there."""
    positive = checks.as_labels(y, pos_label=pos_label)
    numbers = checks.as_numbers(scores, "scores")
    checks.require_same_length(y=positive, scores=numbers)
    weights = checks.as_weights(sample_weight, len(positive))
    checks.require_both_classes(positive, weights)
    return pool_ties(numbers, positive, weights)
