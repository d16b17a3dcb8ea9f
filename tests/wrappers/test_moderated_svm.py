import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.datasets import make_classification
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from oddsmith.errors import InputError
from oddsmith.svm import SVM
from oddsmith.wrappers import ModeratedSVM

X, Y = make_classification(400, 4, weights=[0.95], class_sep=0.5, random_state=0)


@pytest.mark.parametrize(("ours", "theirs"), [("rbf", "rbf"), ("polynomial", "poly")])
def test_svc_and_svm_agree(ours, theirs):
    svm = SVM(c_pos=4, c_neg=0.5, kernel=ours, tol=1e-7)
    svc = SVC(C=0.5, class_weight={1: 8}, kernel=theirs, tol=1e-7)
    expected = ModeratedSVM(svm).fit(X, Y).predict_proba(X)
    for model in (svc, FrozenEstimator(svm.fit(X, Y))):
        assert ModeratedSVM(model).fit(X, Y).predict_proba(X) == pytest.approx(expected, abs=1e-4)


def test_the_prior_correction_restores_a_low_base_rate():
    corrected, plain = (
        ModeratedSVM(SVM(c_pos=8), correct_prior=correct).fit(X, Y).predict_proba(X)[:, 1]
        for correct in (True, False)
    )
    assert corrected.mean() == pytest.approx(Y.mean())
    assert plain.mean() > 2 * Y.mean()


def test_far_from_the_data_the_variance_is_the_priors():
    moderated = ModeratedSVM(SVM(c_pos=3, c_neg=3)).fit(X, Y)
    centre, far = moderated.predict_variance([[0, 0, 0, 0], [99, 99, 99, 99]])
    assert centre < 0.3
    assert far == pytest.approx(3)


def test_roughly_recovers_a_logistic_curve():
    """No slope is fitted, and the hinge's likelihood is not logistic, so a gap remains."""
    generator = np.random.default_rng(0)
    x = generator.normal(size=(2000, 1))
    truth = expit(2 * x[:, 0])
    moderated = ModeratedSVM(SVM(kernel="linear"), rank=50).fit(x, generator.random(2000) < truth)
    assert np.abs(moderated.predict_proba(x)[:, 1] - truth).mean() < 0.08


@pytest.mark.parametrize(
    ("options", "weights", "message"),
    [
        ({"estimator": LogisticRegression()}, None, "cannot be a LogisticRegression"),
        ({"estimator": SVC(kernel="sigmoid")}, None, "estimator.kernel cannot be 'sigmoid'"),
        ({"estimator": FrozenEstimator(SVC().fit(X[:, :2], Y))}, None, "expecting 2 features"),
        ({"eta": 0}, None, "eta cannot be 0"),
        ({"estimator": SVM()}, np.ones(len(Y)), "takes no sample_weight"),
    ],
)
def test_bad_input(options, weights, message):
    with pytest.raises(ValueError, match=message):
        ModeratedSVM(**options).fit(X, Y, weights)


def test_a_frozen_svm_refuses_columns_in_another_order():
    table = pd.DataFrame(X, columns=list("abcd"))
    with pytest.raises(ValueError, match="same order"):
        ModeratedSVM(FrozenEstimator(SVM().fit(table, Y))).fit(table[list("dcba")], Y)


def test_overflow_is_an_error_and_not_nan():
    moderated = ModeratedSVM(SVM(kernel="linear"), rank=10).fit(X, Y)
    with pytest.raises(InputError, match="row 1: the kernel overflows"):
        moderated.predict_proba(X[:2] * [[1], [1e200]])
