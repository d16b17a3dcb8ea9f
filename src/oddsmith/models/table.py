"""Every learner and every gift model, by name. Each is a scikit-learn estimator.

An entry is imported only when it is used, so reading the tables costs a job nothing.
"""

from collections.abc import Mapping
from importlib import import_module
from inspect import signature
from typing import Any

from oddsmith.checks import require_choice
from oddsmith.errors import InputError, suggest

# Each is a class, or a function that configures one of scikit-learn's, in this package.
LEARNERS = {
    "naive_bayes": "naive_bayes.NaiveBayes",
    "mixed_naive_bayes": "naive_bayes.MixedNaiveBayes",
    "spline_logistic": "additive.SplineLogistic",
    "boosted_trees": "boosting.BoostedTrees",
    "boosted_extra_trees": "boosting.BoostedExtraTrees",
    "svm": "svms.BalancedSVM",
    "exact_svm": "svms.ExactSVM",
    "pruned_tree": "trees.PrunedTree",
    "smoothed_tree": "trees.SmoothedTree",
    "adaboost": "standard.AdaBoost",
    "bagged_trees": "standard.bagged_trees",
    "bernoulli_naive_bayes": "standard.bernoulli_naive_bayes",
    "forest": "standard.forest",
    "logistic": "standard.logistic",
    "neighbours": "standard.Neighbours",
    "neural_net": "standard.NeuralNet",
    "svc": "standard.svc",
}
GIFT_MODELS = {
    "mean": "gifts.MeanGift",
    "least_squares": "gifts.LeastSquares",
    "robust": "gifts.RobustRegression",
    "gamma": "gifts.GammaRegression",
    "sparse_gamma": "gifts.SparseGammaRegression",
    "boosted_gamma": "boosting.BoostedGamma",
}


def make_learner(name: str, options: Mapping[str, Any] | None = None, seed: int = 0) -> Any:
    """An unfitted classifier."""
    require_choice(name, "learner", LEARNERS)
    return _make(name, LEARNERS[name], options or {}, seed)


def make_gift_model(name: str, options: Mapping[str, Any] | None = None, seed: int = 0) -> Any:
    """An unfitted regression of the gift, to be fitted on donors."""
    require_choice(name, "gift_model", GIFT_MODELS)
    return _make(name, GIFT_MODELS[name], options or {}, seed)


def module_of(entry: str) -> str:
    """The module that holds an entry of either table."""
    return f"oddsmith.models.{entry.partition('.')[0]}"


def _make(name: str, entry: str, options: Mapping[str, Any], seed: int) -> Any:
    make = getattr(import_module(module_of(entry)), entry.partition(".")[2])
    known = signature(make).parameters
    for option in (option for option in options if option not in known):
        cure = suggest(option, known) if known else "It takes none."
        raise InputError(f'"{name}" has no option "{option}". {cure}')
    estimator = make(**options)
    if "random_state" in estimator.get_params() and "random_state" not in options:
        estimator.set_params(random_state=seed)
    return estimator
