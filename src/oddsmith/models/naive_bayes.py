"""Naive Bayes: over intervals, as in the paper, and over categories and normal densities."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, softmax

from oddsmith.arrays import Floats, Ints
from oddsmith.data.encoding import is_indicator
from oddsmith.models.base import Classifier, both_classes
from oddsmith.numerics.bins import assign_bins, equal_count_edges, midpoints


class NaiveBayes(Classifier):
    """Counts over equal-count intervals, with Laplace's correction. It scores by log-odds.

    A feature with no more values than `intervals` gets an interval for each.
    """

    def __init__(self, intervals: int = 10) -> None:
        self.intervals = intervals

    def decision_function(self, X: ArrayLike) -> Floats:
        features = self._matrix(X)
        total = np.full(len(features), self.prior_)
        for column, edges, evidence in zip(features.T, self.edges_, self.evidence_, strict=True):
            total += np.array(evidence)[assign_bins(column, np.array(edges))]
        return total

    def _fit(self, features: Floats, labels: Ints, weights: Floats | None) -> None:
        weights = np.ones(len(labels)) if weights is None else weights
        by_class = weights * (labels == 1), weights * (labels == 0)
        self.prior_ = float(np.log(by_class[0].sum() / by_class[1].sum()))
        self.edges_, self.evidence_ = [], []
        for column in features.T:
            edges = self._edges(column, weights)
            interval = assign_bins(column, edges)
            counts = (np.bincount(interval, each, len(edges) + 1) + 1 for each in by_class)
            among_positives, among_negatives = (np.log(each / each.sum()) for each in counts)
            self.edges_.append(edges.tolist())
            self.evidence_.append((among_positives - among_negatives).tolist())

    def _edges(self, column: Floats, weights: Floats) -> Floats:
        distinct, place = np.unique(column, return_inverse=True)
        if len(distinct) <= self.intervals:
            return midpoints(distinct[:-1], distinct[1:])
        return equal_count_edges(
            distinct, np.bincount(place, weights).astype(float), self.intervals
        )


class MixedNaiveBayes(Classifier):
    """Laplace's counts for indicators, and a normal density for each number.

    With `intervals`, for two classes, every feature is cut into that many and counted.
    """

    many_classes = True

    def __init__(self, intervals: int = 0) -> None:
        self.intervals = intervals

    def predict_proba(self, X: ArrayLike) -> Floats:
        features = self._matrix(X)
        if self.intervals:
            return both_classes(expit(self.binned_.decision_function(features)))
        total = self.priors_ + features[:, self.counted_] @ self.evidence_.T
        for label, (mean, spread) in enumerate(zip(self.means_, self.spreads_, strict=True)):
            distance = (features[:, self.measured_] - mean) / spread
            total[:, label] -= (distance**2 / 2 + np.log(spread)).sum(axis=1)
        return softmax(total, axis=1)

    def _fit(self, features: Floats, labels: Ints, weights: Floats | None) -> None:
        if self.intervals:
            self.binned_ = NaiveBayes(self.intervals).fit(features, labels, weights)
            return
        self.counted_ = is_indicator(features)
        self.measured_ = ~self.counted_ & (np.ptp(features, axis=0) > 0)
        numbers = features[:, self.measured_]
        counts = np.ones(len(labels)) if weights is None else weights
        sizes, classes = np.bincount(labels, counts), [labels == k for k in np.unique(labels)]
        ones = np.array([counts[rows] @ features[rows][:, self.counted_] for rows in classes])
        self.priors_, self.evidence_ = np.log(sizes + 1), np.log((ones + 1) / (sizes[:, None] + 2))

        def by_class(values: Floats) -> Floats:
            columns = (np.asfortranarray(values[rows]) for rows in classes)
            return np.array(
                [np.average(x, 0, counts[k]) for x, k in zip(columns, classes, strict=True)]
            )

        self.means_ = by_class(numbers)
        variances = by_class((numbers - self.means_[labels]) ** 2)
        # As in WEKA, no density is narrower than a sixth of the mean step between values.
        steps = [np.diff(np.unique(column)).mean() for column in numbers.T]
        self.spreads_ = np.maximum(np.sqrt(variances), np.divide(steps, 6))
