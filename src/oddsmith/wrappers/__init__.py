"""Calibration methods that wrap a classifier, because they need more than its scores."""

from oddsmith.wrappers.moderated_svm import ModeratedSVM
from oddsmith.wrappers.similarity import SimilarityBinning

__all__ = ["ModeratedSVM", "SimilarityBinning"]
