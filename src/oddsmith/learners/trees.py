"""Trees after C4.5: pruned as Quinlan's, or smoothed and curtailed as Zadrozny and Elkan's.

They are rebuilt from second-hand descriptions, on scikit-learn's binary trees split by entropy.
"""

import numpy as np
from scipy.special import betaincinv
from sklearn.tree import DecisionTreeClassifier

from oddsmith.arrays import Bools, Floats, Ints, Scorer


def fit_tree(
    features: Floats,
    positive: Bools,
    *,
    smoothing: float = 0,
    curtail: int = 0,
    leaf: int = 1,
    seed: int = 0,
) -> Scorer:
    """A function from rows to probabilities.

    A row's walk stops before any node with fewer than `curtail` training rows. Its answer is that
    node's positive rate, after `smoothing` imaginary rows at the base rate have joined it.
    """
    # Nodes too small to be entered need no children.
    grown = DecisionTreeClassifier(
        criterion="entropy",
        min_samples_split=max(curtail, 2),
        min_samples_leaf=leaf,
        random_state=seed,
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
) -> Scorer:
    """The mean of curtailed trees, each grown on a bootstrap sample."""
    samples = np.random.default_rng(seed).integers(len(features), size=(bags, len(features)))
    trees = [
        fit_tree(features[rows], positive[rows], curtail=curtail, seed=seed) for rows in samples
    ]
    return lambda new: np.mean([tree(new) for tree in trees], axis=0)


def pruned_tree(features: Floats, labels: Ints, *, seed: int, confidence: float = 0.25) -> Scorer:
    """A subtree becomes a leaf unless it lowers an upper confidence limit on the errors."""
    grown = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=seed)
    nodes = grown.fit(features, labels).tree_
    rows, shares = nodes.n_node_samples, nodes.value[:, 0].copy()
    wrong = np.round(rows * (1 - shares.max(axis=1)))
    feared = rows * betaincinv(wrong + 1, rows - wrong, 1 - confidence)
    parents = np.flatnonzero(nodes.children_left >= 0)
    children = np.column_stack([nodes.children_left, nodes.children_right])
    is_cut = np.zeros(len(rows), dtype=bool)
    for parent in parents[::-1]:
        below = feared[children[parent]].sum()
        is_cut[parent], feared[parent] = feared[parent] <= below, min(feared[parent], below)
    for parent in parents:
        if is_cut[parent]:
            is_cut[children[parent]], shares[children[parent]] = True, shares[parent]
    answers = shares[:, 1] if shares.shape[1] == 2 else shares
    return lambda new: answers[grown.apply(new)]
