"""Scores that judge each row by itself."""

import warnings

import numpy as np
from numpy.typing import ArrayLike

from oddsmith import checks
from oddsmith.arrays import Bools
from oddsmith.errors import InputError
from oddsmith.metrics.shared import probability_rows, row_weights


def brier(
    y: ArrayLike, p: ArrayLike, *, sample_weight: ArrayLike | None = None, pos_label: object = None
) -> float:
    """The mean of (p - y)². Papers that sum over both classes report twice this."""
    probabilities, positive, weights = probability_rows(y, p, sample_weight, pos_label)
    return float(np.average((probabilities - positive) ** 2, weights=weights))


def log_loss(
    y: ArrayLike, p: ArrayLike, *, sample_weight: ArrayLike | None = None, pos_label: object = None
) -> float:
    """The mean of -ln P(true class), in nats; divide by ln 2 for bits.

    Nothing is clipped. A row whose outcome was called impossible makes the loss infinite, and a
    RuntimeWarning counts such rows.
    """
    probabilities, positive, weights = probability_rows(y, p, sample_weight, pos_label)
    with np.errstate(divide="ignore"):
        losses = -np.where(positive, np.log(probabilities), np.log1p(-probabilities))
    losses[weights == 0] = 0
    impossible = np.flatnonzero(np.isinf(losses))
    if len(impossible):
        warnings.warn(
            f"The log-loss is infinite: p gives the true class probability 0 in "
            f"{len(impossible):,} of {len(losses):,} rows, first in row {impossible[0]}. "
            "Smooth the probabilities away from 0 and 1, or use the Brier score.",
            RuntimeWarning,
            stacklevel=2,
        )
    return float(np.average(losses, weights=weights))


def f1(
    y: ArrayLike,
    predicted: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    pos_label: object = None,
) -> float:
    """2 tp / (2 tp + fp + fn). It is 0 without a true positive, even where that is 0 / 0.

    `predicted` holds labels like those of `y`, or is True where the prediction is positive.
    """
    positive = checks.as_labels(y, pos_label=pos_label)
    chosen = _predicted_positive(predicted, y, pos_label)
    checks.require_same_length(y=positive, predicted=chosen)
    weights = row_weights(sample_weight, len(positive))
    true_positives = weights @ (positive & chosen)
    if not true_positives:
        return 0.0
    return float(2 * true_positives / (weights @ positive + weights @ chosen))


def _predicted_positive(predicted: ArrayLike, y: ArrayLike, pos_label: object) -> Bools:
    column, labels = np.asarray(predicted), np.asarray(y)
    if pos_label is None or (column.dtype == bool and labels.dtype != bool):
        return checks.as_labels(column, "predicted")
    # A classifier may never predict `pos_label`, so its labels are checked against those of `y`.
    known, guesses = set(labels.ravel().tolist()), column.ravel().tolist()
    if len(known) == 1:
        known.add(next((label for label in guesses if label not in known), pos_label))
    for row, label in enumerate(guesses):
        if label not in known:
            listed = ", ".join(sorted(map(repr, known)))
            raise InputError(f"predicted, row {row}: {label!r} is not a label. Use {listed}.")
    return checks.as_labels(column == pos_label, "predicted")
