"""Learners whose scores lie in [0, 1]. With more than two classes they give a column for each."""

import warnings
from typing import Any

import numpy as np
from scipy.special import expit, softmax
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.naive_bayes import BernoulliNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier

from oddsmith.arrays import Floats, Ints, Scorer
from oddsmith.features.encoding import is_indicator
from oddsmith.learners.naive_bayes import NaiveBayes
from oddsmith.learners.ridge import ridge_logistic


def adaboost(
    features: Floats,
    labels: Ints,
    *,
    seed: int,
    depth: int,
    rounds: int,
    feature_share: float = 1.0,
) -> Scorer:
    """Discrete AdaBoost on two classes. The score is the positive class's share of the vote."""
    # With single rows as leaves, a deep tree would make no error and end the boosting.
    tree = DecisionTreeClassifier(max_depth=depth, min_samples_leaf=5, max_features=feature_share)
    model = AdaBoostClassifier(tree, n_estimators=rounds, random_state=seed).fit(features, labels)
    weights = model.estimator_weights_[: len(model.estimators_)]

    def vote(new: Floats) -> Floats:
        rows = new.astype(np.float32)
        votes = [member.predict(rows, check_input=False) for member in model.estimators_]
        return np.average(votes, axis=0, weights=weights).clip(0, 1)

    return vote


def forest(features: Floats, labels: Ints, *, seed: int, trees: int, leaf: int) -> Scorer:
    """A random forest."""
    model = RandomForestClassifier(trees, min_samples_leaf=leaf, random_state=seed)
    return _scorer(model.fit(features, labels))


def bagged_trees(features: Floats, labels: Ints, *, seed: int, trees: int, leaf: int) -> Scorer:
    """A forest whose splits see every feature."""
    model = RandomForestClassifier(
        trees, min_samples_leaf=leaf, max_features=None, random_state=seed
    )
    return _scorer(model.fit(features, labels))


def neural_net(features: Floats, labels: Ints, *, seed: int, hidden: int) -> Scorer:
    """One hidden layer, trained on log-loss with weight decay for at most 60 epochs."""
    model = MLPClassifier(
        [hidden], alpha=0.1, learning_rate_init=0.003, max_iter=60, random_state=seed
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return _scorer(model.fit(features, labels))


def logistic(features: Floats, labels: Ints, *, seed: int, c: float) -> Scorer:
    """Ridge logistic regression. A large `c` leaves it nearly unpenalised."""
    return _scorer(ridge_logistic(c).fit(features, labels))


def neighbours(
    features: Floats, labels: Ints, *, seed: int, count: int, weights: str = "uniform"
) -> Scorer:
    """k-NN in which a whole range, or a change of category, is a distance of 1."""
    spans = np.ptp(features, axis=0)
    unit = np.select([is_indicator(features), spans > 0], [np.sqrt(2), spans], np.inf)
    model = KNeighborsClassifier(min(count, len(labels)), weights=weights, algorithm="brute")
    score = _scorer(model.fit(features / unit, labels))
    return lambda new: score(new / unit)


def bernoulli_naive_bayes(features: Floats, labels: Ints, *, seed: int) -> Scorer:
    """scikit-learn's, which sees only whether each feature is above its mean."""
    return _scorer(BernoulliNB().fit(features, labels))


def mixed_naive_bayes(features: Floats, labels: Ints, *, seed: int, intervals: int = 0) -> Scorer:
    """Laplace's counts for categories, and a normal density for each number.

    With `intervals`, for two classes, every feature is cut into that many and counted.
    """
    if intervals:
        binned = NaiveBayes.fit(features, labels.astype(bool), intervals=intervals)
        return lambda new: expit(binned.log_odds(new))
    counted = is_indicator(features)
    measured = ~counted & (np.ptp(features, axis=0) > 0)
    classes = [features[labels == label] for label in np.unique(labels)]
    sizes = np.array([len(rows) for rows in classes])
    counts = np.array([rows[:, counted].sum(axis=0) for rows in classes])
    evidence = np.log((counts + 1) / (sizes[:, None] + 2))
    # As in WEKA, no density is narrower than a sixth of the mean step between a column's values.
    steps = [np.diff(np.unique(column)).mean() for column in features[:, measured].T]
    means = [rows[:, measured].mean(axis=0) for rows in classes]
    spreads = [np.maximum(rows[:, measured].std(axis=0), np.divide(steps, 6)) for rows in classes]

    def posterior(new: Floats) -> Floats:
        total = np.log(sizes + 1) + new[:, counted] @ evidence.T
        for label, (mean, spread) in enumerate(zip(means, spreads, strict=True)):
            distance = (new[:, measured] - mean) / spread
            total[:, label] -= (distance**2 / 2 + np.log(spread)).sum(axis=1)
        return _positive_of_two(softmax(total, axis=1))

    return posterior


def _scorer(model: Any) -> Scorer:
    return lambda new: _positive_of_two(model.predict_proba(new).clip(0, 1))


def _positive_of_two(probabilities: Floats) -> Floats:
    return probabilities[:, 1] if probabilities.shape[1] == 2 else probabilities
