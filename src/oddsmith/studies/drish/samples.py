"""The sets of rows on which classifiers are judged."""

from collections.abc import Sequence

import pandas as pd

from oddsmith.columns import MAIL, PROBABILITY, marked
from oddsmith.features.splits import is_training
from oddsmith.studies.drish import names

CALIBRATION = "calibration"

DESCRIPTIONS = {
    "train": "training rows",
    "test": "test rows",
    "cv": "training rows, out of fold",
    CALIBRATION: "calibration rows",
}


def samples(decided: pd.DataFrame, folds: Sequence[pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """Train, test, cv if there are folds, and the calibration rows.

    A SPLIT model's SVM never saw the calibration rows, though its bins and the gift model did.
    Models that were fitted on those rows are left out of that sample.
    """
    training = is_training(decided)
    found = {"train": decided[training], "test": decided[~training]}
    if folds:
        found["cv"] = pd.concat(fold[~is_training(fold)] for fold in folds).sort_values("row")
    fitted_on_them = [
        *names.svms_among(marked(decided, PROBABILITY).columns, "all"),
        names.NAIVE_BAYES,
        names.BINNED_NAIVE_BAYES,
    ]
    found[CALIBRATION] = decided[decided["part"] == CALIBRATION].drop(
        columns=[mark + name for name in fitted_on_them for mark in (PROBABILITY, MAIL)]
    )
    return found
