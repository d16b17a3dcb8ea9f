"""Measurements that several studies take."""

from typing import Any

import numpy as np

from oddsmith import metrics
from oddsmith.arrays import Floats, Ints
from oddsmith.calibrators import Calibrator
from oddsmith.calibrators.cross_fitting import tolerating_bad_models

# Log-loss holds every method's probabilities this far from 0 and 1.
CLIP = 1e-6
LOSS_NAMES = {"brier": "Brier score", "log_loss": "Log-loss", "mse": "MSE", "cal_bin": "CalBin"}


def losses(labels: Ints, probabilities: Floats) -> dict[str, float]:
    """The Brier score and the clipped log-loss."""
    return {
        "brier": metrics.brier(labels, probabilities),
        "log_loss": metrics.log_loss(labels, probabilities.clip(CLIP, 1 - CLIP)),
    }


def calibrated(calibrator: Calibrator, scores: Floats, labels: Ints, on: Ints | slice) -> Floats:
    """Every row's probability, from `calibrator` fitted on the rows `on`."""
    with tolerating_bad_models():
        return calibrator.fit(scores[on], labels[on]).predict(scores)


def stretched(margins: Floats, on: slice) -> Floats:
    """Margins moved linearly so that those of the rows `on` run from 0 to 1."""
    return np.interp(margins, [margins[on].min(), margins[on].max()], [0, 1])


def diagram(labels: Ints, probabilities: Floats, bins: int = 10) -> list[dict[str, Any]]:
    """A record for each equal-width bin of [0, 1] that holds a row."""
    place = np.minimum((probabilities * bins).astype(int), bins - 1)
    rows, positives, total = (np.bincount(place, each) for each in (None, labels, probabilities))
    return [
        {"bin": k, "rows": rows[k], "positives": int(positives[k]), "predicted": total[k] / rows[k]}
        for k in np.flatnonzero(rows)
    ]
