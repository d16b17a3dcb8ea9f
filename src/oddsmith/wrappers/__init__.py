"""Calibration methods that wrap a classifier: `fit(X, y)`, then `predict_proba(X)`."""

from oddsmith.wrappers.calibrated import CalibratedClassifier
from oddsmith.wrappers.moderated_svm import ModeratedSVM
from oddsmith.wrappers.similarity import SimilarityBinning

__all__ = ["CalibratedClassifier", "ModeratedSVM", "SimilarityBinning"]
