"""Zadrozny and Elkan's trees for probabilities, rebuilt from second-hand descriptions.

They grew C4.5 trees without pruning. These are scikit-learn's binary trees, split by entropy.
"""

from collections.abc import Callable

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from oddsmith.arrays import Bools, Floats


def fit_tree(
    features: Floats, positive: Bools, *, smoothing: float = 0, curtail: int = 0, seed: int = 0
) -> Callable[[Floats], Floats]:
    """A function from rows to probabilities.

    A row's walk stops before any node with fewer than `curtail` training rows. Its answer is that
    node's positive rate, after `smoothing` imaginary rows at the base rate have joined it.
    """
    # Nodes too small to be entered need no children.
    grown = DecisionTreeClassifier(
        criterion="entropy", min_samples_split=max(curtail, 2), random_state=seed
    ).fit(features, positive)
    nodes = grown.tree_
    rows = nodes.n_node_samples
    positives = rows * (nodes.value[:, 0] @ grown.classes_)
    answers = (positives + smoothing * positive.mean()) / (rows + smoothing)
    for parent in np.flatnonzero(nodes.children_left >= 0):  # parents come before their children
        for child in (nodes.children_left[parent], nodes.children_right[parent]):
            if rows[child] < curtail:
                answers[child] = answers[parent]
    return lambda new: answers[grown.apply(new)]


def fit_bagged_trees(
    features: Floats, positive: Bools, *, curtail: int, bags: int, seed: int = 0
) -> Callable[[Floats], Floats]:
    """The mean of curtailed trees, each grown on a bootstrap sample."""
    samples = np.random.default_rng(seed).integers(len(features), size=(bags, len(features)))
    trees = [
        fit_tree(features[rows], positive[rows], curtail=curtail, seed=seed) for rows in samples
    ]
    return lambda new: np.mean([tree(new) for tree in trees], axis=0)
