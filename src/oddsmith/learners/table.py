"""Every learner by name."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from oddsmith.arrays import Scorer
from oddsmith.learners import margins, probabilities, trees


class Learner(NamedTuple):
    """`fit(features, labels, seed=, **options)` returns a function from new rows to scores."""

    fit: Callable[..., Scorer]
    gives: Literal["margin", "probability"]


LEARNERS = {
    "naive_bayes": Learner(margins.naive_bayes, "margin"),
    "spline_logistic": Learner(margins.spline_logistic, "margin"),
    "boosted_trees": Learner(margins.boosted_trees, "margin"),
    "svm": Learner(margins.svm, "margin"),
    "exact_svm": Learner(margins.exact_svm, "margin"),
    "svc": Learner(margins.svc, "margin"),
    "adaboost": Learner(probabilities.adaboost, "probability"),
    "forest": Learner(probabilities.forest, "probability"),
    "bagged_trees": Learner(probabilities.bagged_trees, "probability"),
    "neural_net": Learner(probabilities.neural_net, "probability"),
    "logistic": Learner(probabilities.logistic, "probability"),
    "neighbours": Learner(probabilities.neighbours, "probability"),
    "bernoulli_naive_bayes": Learner(probabilities.bernoulli_naive_bayes, "probability"),
    "mixed_naive_bayes": Learner(probabilities.mixed_naive_bayes, "probability"),
    "pruned_tree": Learner(trees.pruned_tree, "probability"),
    "smoothed_tree": Learner(trees.fit_tree, "probability"),
}
