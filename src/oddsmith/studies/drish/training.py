"""Train an SVM on rows of a stage table."""

import logging

import pandas as pd

from oddsmith.columns import feature_matrix
from oddsmith.svm.model import Model
from oddsmith.svm.problem import Kernel, Problem
from oddsmith.svm.solvers import get_solver, require_tractable

logger = logging.getLogger(__name__)

# Of a job's memory, what Python, its libraries and the rows take. The rest is kernel cache.
_OVERHEAD_MB = 400


def train_svm(
    rows: pd.DataFrame, *, c_pos: float, c_neg: float, gamma: float, solver: str, memory_mb: float
) -> Model:
    """An RBF SVM."""
    require_tractable(len(rows), solver)
    logger.info("Training on %s rows with %s", f"{len(rows):,}", solver)
    model = get_solver(solver)(
        feature_matrix(rows),
        rows["label"].to_numpy(),
        Problem(c_pos, c_neg, Kernel("rbf", gamma)),
        cache_mb=max(memory_mb - _OVERHEAD_MB, 100),
    )
    logger.info("%s support vectors", f"{len(model.coefficients):,}")
    return model
