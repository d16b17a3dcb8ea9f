"""Naive Bayes over features cut into intervals."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from oddsmith.arrays import Bools, Floats, Ints
from oddsmith.numerics.bins import assign_bins, equal_count_edges, midpoints


@dataclass(frozen=True)
class NaiveBayes:
    """The prior log-odds, and what each interval of each feature adds to them."""

    prior: float
    edges: list[list[float]]
    evidence: list[list[float]]

    @classmethod
    def fit(cls, features: Floats, positive: Bools, *, intervals: int = 10) -> Self:
        """Count over equal-count intervals, with Laplace's correction.

        A feature with no more values than `intervals` gets an interval for each.
        """
        edges = [_edges(column, intervals) for column in features.T]
        evidence = []
        for column, cuts in zip(features.T, edges, strict=True):
            interval = assign_bins(column, cuts)
            among_positives, among_negatives = (
                _log_frequencies(interval[members], len(cuts) + 1)
                for members in (positive, ~positive)
            )
            evidence.append((among_positives - among_negatives).tolist())
        prior = float(np.log(positive.sum() / (~positive).sum()))
        return cls(prior, [cuts.tolist() for cuts in edges], evidence)

    def log_odds(self, features: Floats) -> Floats:
        """The log-odds of the positive class for each row."""
        total = np.full(len(features), self.prior)
        for column, cuts, evidence in zip(features.T, self.edges, self.evidence, strict=True):
            total += np.array(evidence)[assign_bins(column, np.array(cuts))]
        return total


def _edges(column: Floats, intervals: int) -> Floats:
    distinct, counts = np.unique(column, return_counts=True)
    if len(distinct) <= intervals:
        return midpoints(distinct[:-1], distinct[1:])
    return equal_count_edges(distinct, counts.astype(float), intervals)


def _log_frequencies(interval: Ints, intervals: int) -> Floats:
    counts = np.bincount(interval, minlength=intervals) + 1
    return np.log(counts / counts.sum())
