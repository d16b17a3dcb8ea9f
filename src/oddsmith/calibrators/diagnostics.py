"""What a fit checks in its rows: the warnings that it can give, and its one question."""

import sys
import warnings
from contextlib import AbstractContextManager
from types import FrameType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsmith.arrays import Bools, Floats, Ints
from oddsmith.asking import Answer, Question, Unsettled
from oddsmith.checks import are_probabilities
from oddsmith.numerics.ties import pool_ties

_FALSE_ALARM_RATE = 1e-3
_ROWS_TESTED = 200_000
# Fewer margins may all lie in [0, 1] by chance.
_TELLING_ROWS = 10


class FlippedLabelsWarning(UserWarning):
    """The positive rate falls as the scores rise, by more than chance explains."""


class ConvergenceWarning(UserWarning):
    """An optimiser stopped before it reached the best fit."""


def tolerating_bad_models() -> AbstractContextManager[None]:
    """A broad search meets models that rank backwards. Their labels are not flipped."""
    return warnings.catch_warnings(action="ignore", category=FlippedLabelsWarning)


def warn_unless_converged(converged: bool, method: object) -> None:
    """Say that the fit of `method` stopped early."""
    if not converged:
        warn(
            f"{type(method).__name__} did not converge, so its probabilities may be off. "
            "Look for extreme scores or weights, or use Isotonic.",
            ConvergenceWarning,
        )


def ask_if_probabilities(scores: Floats, method: object) -> None:
    """Read as margins, probabilities would all lean positive."""
    if len(scores) >= _TELLING_ROWS and scores.max() > 0 and are_probabilities(scores).all():
        text = (
            f"{type(method).__name__} reads scores as margins, where 0 means one half, but these "
            "all lie in [0, 1]. Which are they?"
        )
        answers = (
            Answer("Probabilities", "input", "probability"),
            Answer("Margins", "input", "margin"),
        )
        raise Unsettled(Question(text, answers))


def warn_if_flipped(scores: Floats, positive: Bools, weights: Floats | None) -> None:
    """Test the rank correlation of scores and labels, on a sample if the rows are many."""
    if len(scores) > _ROWS_TESTED:
        rows = np.random.default_rng(0).choice(len(scores), _ROWS_TESTED, replace=False)
        scores, positive = scores[rows], positive[rows]
        weights = None if weights is None else weights[rows]
    # Kish's effective size, so that large weights do not pass for evidence.
    weights = None if weights is None else weights / weights.max()
    size = len(scores) if weights is None else weights.sum() ** 2 / (weights @ weights)
    pooled = pool_ties(scores, positive, weights)
    total = pooled.weight.sum()
    share, positive_share = pooled.weight / total, pooled.positive_weight / total
    rank, rate = np.cumsum(share) - share / 2 - 0.5, positive_share.sum()
    covariance = rank @ positive_share
    variances = (share @ rank**2) * rate * (1 - rate)
    if size < 5 or covariance >= 0 or variances <= 1e-15:
        return
    from scipy.special import stdtr  # slow to import, and a sound model has returned by now

    correlation = covariance / np.sqrt(variances)
    t = correlation * np.sqrt((size - 2) / max(1 - correlation**2, 1e-12))
    if stdtr(size - 2, t) < _FALSE_ALARM_RATE:
        warn(
            "The positive rate falls as the scores rise "
            f"(AUC {max(0.5 + covariance / rate / (1 - rate), 0):.3f}). Flipped labels are the "
            "likely cause: check which class is positive, or negate the scores.",
            FlippedLabelsWarning,
        )


def warn_if_shuffled(scores: Floats, codes: Ints, weights: Floats, classes: NDArray[Any]) -> None:
    """Find a column that another class's rows pick over twice as often as its own class's do."""
    from scipy.special import bdtr  # slow to import

    count, shares = len(classes), weights / weights.max()
    shares *= shares.sum() / (shares @ shares)  # Kish's effective size
    picks = np.bincount(codes * count + scores.argmax(axis=1), shares, count**2).reshape(count, -1)
    rows, own = picks.sum(axis=1), picks.diagonal().round()
    rivals = (picks / (rows[:, None] + 1)).argmax(axis=0)
    both = (own + picks[rivals, np.arange(count)].round()).astype(np.intp)
    chance = bdtr(own, both, rows / (rows + 2 * rows[rivals] + 1e-9))
    if chance.min() < _FALSE_ALARM_RATE / count:
        worst, labels = int(chance.argmin()), classes.tolist()
        warn(
            f"The column for the class {labels[worst]!r} scores highest far more often in rows of "
            f"{labels[rivals[worst]]!r}. The columns are likely in another order than the classes.",
            FlippedLabelsWarning,
        )


def warn(message: str, category: type[Warning]) -> None:
    """Point the warning at the nearest caller outside this package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith("oddsmith."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
