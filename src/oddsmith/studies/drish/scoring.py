"""Score every row with a stored SVM, and check a sample against LIBSVM itself."""

import logging

import numpy as np
import pandas as pd

from oddsmith.arrays import Floats
from oddsmith.columns import feature_matrix
from oddsmith.svm.libsvm import reference_values
from oddsmith.svm.model_file import read_model
from oddsmith.svm.solvers import get_scorer

logger = logging.getLogger(__name__)

_ROWS_CHECKED = 200
_TOLERANCE = 1e-6


def score_with_svm(rows: pd.DataFrame, model_path: str, *, solver: str) -> Floats:
    """Decision values, above 0 for a predicted donor."""
    features = feature_matrix(rows)
    model = read_model(model_path, features.shape[1])
    logger.info("Scoring %s rows", f"{len(rows):,}")
    scores = get_scorer(solver)(model, features)

    checked = slice(None, None, max(1, len(rows) // _ROWS_CHECKED))
    gap = np.abs(scores[checked] - reference_values(model_path, features[checked])).max()
    logger.info("Largest gap from LIBSVM's own values: %.1e", gap)
    if not gap <= _TOLERANCE:
        raise ArithmeticError(f"Scores from {model_path} differ from LIBSVM's by {gap:.1e}.")
    return scores
