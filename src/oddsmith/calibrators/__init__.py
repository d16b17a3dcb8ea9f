"""Maps from one score a row to P(positive): `Platt().fit(scores, y).predict(new_scores)`."""

from oddsmith.calibrators.base import Calibrator, Traits
from oddsmith.calibrators.binning import Binning
from oddsmith.calibrators.diagnostics import ConvergenceWarning, FlippedLabelsWarning
from oddsmith.calibrators.isotonic import Isotonic
from oddsmith.calibrators.platt import Platt
from oddsmith.calibrators.table import CALIBRATORS, make_calibrator

__all__ = [
    "CALIBRATORS",
    "Binning",
    "Calibrator",
    "ConvergenceWarning",
    "FlippedLabelsWarning",
    "Isotonic",
    "Platt",
    "Traits",
    "make_calibrator",
]
