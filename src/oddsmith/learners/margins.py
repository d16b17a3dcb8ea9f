"""Two-class learners whose scores are margins or log-odds."""

from functools import partial

from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import QuantileTransformer, SplineTransformer
from sklearn.svm import SVC

from oddsmith.arrays import Bools, Floats, Scorer
from oddsmith.learners.naive_bayes import NaiveBayes
from oddsmith.learners.ridge import ridge_logistic
from oddsmith.svm import approximate, fast
from oddsmith.svm.problem import Kernel, Problem, balancing_ratio


def naive_bayes(features: Floats, positive: Bools, *, seed: int, intervals: int = 10) -> Scorer:
    """The study's baseline, which draws nothing at random."""
    return NaiveBayes.fit(features, positive, intervals=intervals).log_odds


def spline_logistic(features: Floats, positive: Bools, *, seed: int, c: float) -> Scorer:
    """Log-odds that add a smooth curve of each column's rank, so outliers have no leverage."""
    model = make_pipeline(
        QuantileTransformer(n_quantiles=min(100, len(features)), random_state=seed),
        SplineTransformer(n_knots=4, degree=2),
        ridge_logistic(c),
    )
    return model.fit(features, positive).decision_function


def boosted_trees(
    features: Floats, positive: Bools, *, seed: int, depth: int, rounds: int
) -> Scorer:
    """Gradient boosting on log-loss, with leaves of at least half a percent of the rows."""
    model = HistGradientBoostingClassifier(
        learning_rate=0.08,
        max_iter=rounds,
        max_depth=depth,
        min_samples_leaf=max(20, len(features) // 200),
        max_bins=63,
        early_stopping=False,
        random_state=seed,
    )
    return model.fit(features, positive).decision_function


def svm(
    features: Floats, positive: Bools, *, seed: int, gamma: float, c_neg: float, landmarks: int
) -> Scorer:
    """An approximate RBF SVM whose penalties give the two classes equal weight."""
    problem = Problem(c_neg * balancing_ratio(positive), c_neg, Kernel("rbf", gamma))
    model = approximate.solve(features, positive, problem, landmarks=landmarks, seed=seed)
    return partial(fast.decision_values, model)


def exact_svm(features: Floats, positive: Bools, *, seed: int, c: float, width: float) -> Scorer:
    """An RBF SVM by the fast solver. Gamma is `width` over the features' total variance."""
    kernel = Kernel("rbf", width / features.var(axis=0).sum())
    model = fast.solve(features, positive.astype(bool), Problem(c, c, kernel))
    return partial(fast.decision_values, model)


def svc(features: Floats, positive: Bools, *, seed: int) -> Scorer:
    """scikit-learn's SVC with its defaults."""
    return SVC().fit(features, positive).decision_function
