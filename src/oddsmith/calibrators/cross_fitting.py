"""Judge a calibrator without test rows: each row's probability comes from the other folds."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from oddsmith.arrays import Bools, Floats, Ints
from oddsmith.calibrators import Calibrator, FlippedLabelsWarning, make_calibrator


def deal_folds(positive: Bools, folds: int, seed: int) -> Ints:
    """Each row's fold, with each class dealt evenly."""
    shuffled = np.random.default_rng(seed).permutation(len(positive))
    fold_of = np.empty(len(positive), dtype=np.intp)
    fold_of[shuffled[np.argsort(positive[shuffled], kind="stable")]] = (
        np.arange(len(positive)) % folds
    )
    return fold_of


def out_of_fold(calibrator: Calibrator, scores: Floats, positive: Bools, fold_of: Ints) -> Floats:
    """Each row's probability from a copy of `calibrator` that was fitted without its fold."""
    probabilities = np.empty(len(scores))
    for fold in np.unique(fold_of):
        held = fold_of == fold
        with tolerating_bad_models():
            fitted = make_calibrator(calibrator).fit(scores[~held], positive[~held])
        probabilities[held] = fitted.predict(scores[held])
    return probabilities


@contextmanager
def tolerating_bad_models() -> Iterator[None]:
    """A broad search meets models that rank backwards. Their labels are not flipped."""
    with warnings.catch_warnings(action="ignore", category=FlippedLabelsWarning):
        yield
