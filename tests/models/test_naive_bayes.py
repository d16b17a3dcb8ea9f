import numpy as np
from sklearn.naive_bayes import CategoricalNB

from oddsmith.models.naive_bayes import NaiveBayes


def test_log_odds_match_scikit_learn_on_the_same_intervals():
    random = np.random.default_rng(0)
    level, amount = random.integers(0, 4, 1000), random.lognormal(size=1000)
    positive = random.random(1000) < 0.05 + 0.1 * level
    features = np.column_stack([level, amount])
    intervals = np.column_stack([level, amount.argsort().argsort() // 100])
    theirs = CategoricalNB().fit(intervals, positive).predict_log_proba(intervals)

    ours = NaiveBayes().fit(features, positive).decision_function(features)

    np.testing.assert_allclose(ours, theirs[:, 1] - theirs[:, 0], atol=1e-12)


def test_values_beyond_the_training_range_fall_in_the_end_intervals():
    model = NaiveBayes().fit(np.array([[0.0], [0], [1], [1]]), np.array([False, False, True, True]))
    np.testing.assert_allclose(
        model.decision_function(np.array([[-1e9], [1e9]])), np.log([1 / 3, 3])
    )
