"""Two-class calibrators applied to any number of classes.

Arrays here have a column for each class; of two classes, for the second alone.
"""

import numpy as np

from oddsmith.arrays import Floats
from oddsmith.calibrators import Calibrator, make_calibrator
from oddsmith.numerics.wilcoxon import Estimates
from oddsmith.wrappers.rows import Rows


def fit(method: Calibrator, scores: Floats, rows: Rows) -> list[Calibrator]:
    """A copy of `method` for each column of scores."""
    codes = [1] if scores.shape[1] == 1 else range(scores.shape[1])
    return [
        make_calibrator(method).fit(column, rows.codes == code, rows.weights)
        for code, column in zip(codes, scores.T, strict=True)
    ]


def predict(calibrators: list[Calibrator], scores: Floats) -> Floats:
    """Each class's probability against the rest. A row need not sum to 1."""
    pairs = zip(calibrators, scores.T, strict=True)
    return np.column_stack([calibrator.predict(column) for calibrator, column in pairs])


def normalise(outputs: Floats) -> Floats:
    """A column for every class, in rows that sum to 1. A row of zeros gives equal shares."""
    if outputs.shape[1] == 1:
        return np.hstack([1 - outputs, outputs])
    outputs = np.where(outputs.any(axis=1, keepdims=True), outputs, 1.0)
    return outputs / outputs.sum(axis=1, keepdims=True)


def normalise_interval(estimates: Estimates) -> Floats:
    """The ends, on a last axis, scaled as `normalise` scales the values between them."""
    ends = np.stack([estimates.low, estimates.high], axis=-1)
    if ends.shape[1] == 1:
        return ends[:, 0]
    totals = estimates.value.sum(axis=1)
    known = totals > 0
    ends[known] = np.minimum(ends[known] / totals[known, None, None], 1)
    ends[~known] = 0, 1
    return ends
