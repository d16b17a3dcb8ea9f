"""What the measures share: checks of their arguments, running totals, and their tables."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from oddsmith import checks
from oddsmith.arrays import Bools, Floats
from oddsmith.checks import as_array
from oddsmith.errors import InputError
from oddsmith.numerics.ties import Pooled, pool_ties

if TYPE_CHECKING:
    import pandas as pd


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


def table(**columns: NDArray[Any]) -> "pd.DataFrame":
    """A DataFrame. Importing pandas here spares the callers who only want a number."""
    import pandas as pd

    return pd.DataFrame(columns)


def counts(summed_weights: Floats, sample_weight: ArrayLike | None) -> NDArray[Any]:
    """Sums of weights, as integers if the caller gave no weights."""
    return summed_weights.astype(np.int64) if sample_weight is None else summed_weights


def totals_before(values: ArrayLike) -> Floats:
    """The sum of the values before each one, and last the sum of all: one longer than `values`."""
    return np.concatenate(([0.0], np.cumsum(np.asarray(values))))
