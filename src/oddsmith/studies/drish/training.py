"""Train an SVM on rows of a stage table."""

import logging

import pandas as pd

from oddsmith.columns import feature_matrix
from oddsmith.features.splits import is_training
from oddsmith.svm.model import Model
from oddsmith.svm.problem import Kernel, Problem
from oddsmith.svm.solvers import get_solver, require_tractable

logger = logging.getLogger(__name__)

# Of a job's memory, what Python, the rows and on a cluster Snakemake itself take.
_OVERHEAD_MB = 800
# The rest is for the kernel cache, which fragments the heap and so takes more than its size.
_CACHE_SHARE = 0.7


def require_feasible(people: pd.DataFrame, solver: str) -> None:
    """Refuse the study at its first SVM if its largest, on all training rows, would be refused."""
    require_tractable(int(is_training(people).sum()), solver)


def train_svm(
    rows: pd.DataFrame, *, c_pos: float, c_neg: float, gamma: float, solver: str, memory_mb: float
) -> Model:
    """An RBF SVM."""
    logger.info("Training on %s rows with %s", f"{len(rows):,}", solver)
    model = get_solver(solver)(
        feature_matrix(rows),
        rows["label"].to_numpy(),
        Problem(c_pos, c_neg, Kernel("rbf", gamma)),
        cache_mb=max(_CACHE_SHARE * (memory_mb - _OVERHEAD_MB), 100),
    )
    logger.info("%s support vectors", f"{len(model.coefficients):,}")
    return model
