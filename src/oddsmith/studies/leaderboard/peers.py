"""scikit-learn's calibrators, through its public class, on scores that are given."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator

from oddsmith.arrays import Floats, Ints

PEERS = {f"scikit-learn {method}": method for method in ("sigmoid", "isotonic", "temperature")}


class _Given(ClassifierMixin, BaseEstimator):
    """A classifier whose one feature is its score."""

    def fit(self, scores: Floats, labels: Ints) -> Self:
        self.classes_ = np.unique(labels)
        return self

    def predict(self, scores: Floats) -> Ints:
        raise NotImplementedError("Calibration reads scores, not classes.")


class _Margins(_Given):
    def decision_function(self, scores: Floats) -> Floats:
        return scores[:, 0]


class _Probabilities(_Given):
    def predict_proba(self, scores: Floats) -> Floats:
        return np.hstack([1 - scores, scores])


def peer_probabilities(
    method: str, gives: str, scores: Floats, labels: Ints, new: Floats
) -> Floats:
    """What `CalibratedClassifierCV` gives for a frozen model with these scores."""
    model = (_Margins if gives == "margin" else _Probabilities)().fit(scores, labels)
    every_row = np.arange(len(labels))
    peer = CalibratedClassifierCV(
        FrozenEstimator(model), method=method, cv=[(every_row, every_row)]
    )
    return peer.fit(scores[:, None], labels).predict_proba(new[:, None])[:, 1]
