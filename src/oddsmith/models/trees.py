"""Trees after C4.5: pruned as Quinlan's, or smoothed and curtailed as Zadrozny and Elkan's.

They are rebuilt from second-hand descriptions, on scikit-learn's binary trees split by entropy.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv
from sklearn.tree import DecisionTreeClassifier

from oddsmith.arrays import Floats, Ints
from oddsmith.models.base import Classifier, both_classes


class SmoothedTree(Classifier):
    """A row's walk stops before any node with fewer than `curtail` training rows.

    Its answer is that node's positive rate, after `smoothing` imaginary rows at the base rate have
    joined it. With `bags`, it is the mean of that many trees, each grown on a bootstrap sample.
    """

    def __init__(
        self,
        smoothing: float = 0,
        curtail: int = 0,
        leaf: int = 1,
        bags: int = 0,
        random_state: int = 0,
    ) -> None:
        self.smoothing = smoothing
        self.curtail = curtail
        self.leaf = leaf
        self.bags = bags
        self.random_state = random_state

    def predict_proba(self, X: ArrayLike) -> Floats:
        features = self._matrix(X)
        each = [answers[tree.apply(features)] for tree, answers in self.trees_]
        return both_classes(np.mean(each, axis=0))

    def _fit(self, features: Floats, labels: Ints, weights: Floats | None) -> None:
        size, random = len(labels), np.random.default_rng(self.random_state)
        samples = random.integers(size, size=(self.bags, size)) if self.bags else [np.arange(size)]
        self.trees_ = [
            self._grow(features[rows], labels[rows], None if weights is None else weights[rows])
            for rows in samples
        ]

    def _grow(
        self, features: Floats, labels: Ints, weights: Floats | None
    ) -> tuple[DecisionTreeClassifier, Floats]:
        # Nodes too small to be entered need no children.
        tree = DecisionTreeClassifier(
            criterion="entropy",
            min_samples_split=max(self.curtail, 2),
            min_samples_leaf=self.leaf,
            random_state=self.random_state,
        ).fit(features, labels, weights)
        nodes, base_rate = tree.tree_, np.average(labels, weights=weights)
        rows = nodes.weighted_n_node_samples
        positives = rows * (nodes.value[:, 0] @ tree.classes_)
        answers = (positives + self.smoothing * base_rate) / (rows + self.smoothing)
        for parent in np.flatnonzero(nodes.children_left >= 0):  # each is before its children
            for child in (nodes.children_left[parent], nodes.children_right[parent]):
                if rows[child] < self.curtail:
                    answers[child] = answers[parent]
        return tree, answers


class PrunedTree(Classifier):
    """A subtree becomes a leaf unless it lowers an upper confidence limit on the errors."""

    many_classes = True

    def __init__(self, confidence: float = 0.25, random_state: int = 0) -> None:
        self.confidence = confidence
        self.random_state = random_state

    def predict_proba(self, X: ArrayLike) -> Floats:
        return self.shares_[self.tree_.apply(self._matrix(X))]

    def _fit(self, features: Floats, labels: Ints, weights: Floats | None) -> None:
        self.tree_ = DecisionTreeClassifier(
            criterion="entropy", min_samples_leaf=2, random_state=self.random_state
        ).fit(features, labels, weights)
        nodes = self.tree_.tree_
        rows, shares = nodes.n_node_samples, nodes.value[:, 0].copy()
        wrong = np.round(rows * (1 - shares.max(axis=1)))
        errors = rows * betaincinv(wrong + 1, rows - wrong, 1 - self.confidence)
        parents = np.flatnonzero(nodes.children_left >= 0)
        children = np.column_stack([nodes.children_left, nodes.children_right])
        is_cut = np.zeros(len(rows), dtype=bool)
        for parent in parents[::-1]:
            below = errors[children[parent]].sum()
            is_cut[parent], errors[parent] = errors[parent] <= below, min(errors[parent], below)
        for parent in parents:
            if is_cut[parent]:
                is_cut[children[parent]], shares[children[parent]] = True, shares[parent]
        self.shares_ = shares
