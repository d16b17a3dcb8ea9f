import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import expit
from scipy.stats import norm
from sklearn.datasets import make_classification

from oddsmith.svm import SVM
from oddsmith.wrappers.moderation import hinge_curvature, mean_likelihood, moderate

X, Y = make_classification(300, 3, n_redundant=0, weights=[0.7], flip_y=0.1, random_state=0)
NEW = 1.5 * np.random.default_rng(0).normal(size=(40, 3))


def dense_variances(model, penalty, counts):
    """k(x)' A^-1 k(x) by the Woodbury identity, over every training row."""
    kernel, precision = model.kernel.matrix, 1 / penalty
    root = np.sqrt(counts * hinge_curvature(1 - (2 * Y - 1) * model.decision_values(X), 1.0))
    inner = precision * np.eye(len(X)) + np.outer(root, root) * kernel(X, X)
    across = root[:, None] * kernel(X, NEW)
    explained = (across * np.linalg.solve(inner, across)).sum(axis=0)
    return (np.diag(kernel(NEW, NEW)) - explained) / precision


@pytest.mark.parametrize("kernel", ["linear", "polynomial", "rbf"])
@pytest.mark.parametrize(("c_pos", "c_neg"), [(3, 3), (4, 0.5)])
def test_variances_match_a_dense_computation(kernel, c_pos, c_neg):
    model = SVM(c_pos=c_pos, c_neg=c_neg, kernel=kernel, coef0=1).fit(X, Y).model_
    moderation = moderate(model, X, Y == 1, c_pos=c_pos, c_neg=c_neg)
    expected = dense_variances(model, c_neg, np.where(Y, c_pos / c_neg, 1))
    assert moderation.variances(NEW) == pytest.approx(expected, rel=1e-4)


def test_linear_variances_come_from_the_inverse_hessian_even_at_low_rank():
    model = SVM(c_pos=2, c_neg=2, kernel="linear").fit(X, Y).model_
    curvature = hinge_curvature(1 - (2 * Y - 1) * model.decision_values(X), 1.0)
    covariance = np.linalg.inv(np.eye(3) / 2 + X.T @ (curvature[:, None] * X))
    moderation = moderate(model, X, Y == 1, c_pos=2, c_neg=2, rank=5)
    assert moderation.variances(NEW) == pytest.approx(np.diag(NEW @ covariance @ NEW.T))


def test_low_rank_variances_approach_the_exact_ones():
    model = SVM().fit(X, Y).model_
    exact = dense_variances(model, 1, 1)
    coarse, fine = (moderate(model, X, Y == 1, c_pos=1, c_neg=1, rank=rank) for rank in (20, 150))
    assert len(fine.landmarks) == 150
    assert np.abs(fine.variances(NEW) - exact).mean() < 0.01
    assert np.abs(coarse.variances(NEW) - exact).mean() > 0.01


def test_weights_are_counts_and_row_order_is_nothing():
    model, counts = SVM().fit(X, Y).model_, np.arange(len(X)) % 3
    rows = np.repeat(np.arange(len(X)), counts)[::-1]
    weighted = moderate(model, X, Y == 1, c_pos=1, c_neg=1, weights=counts * 1.0, rank=50)
    repeated = moderate(model, X[rows], Y[rows] == 1, c_pos=1, c_neg=1, rank=50)
    assert weighted.probabilities(NEW) == pytest.approx(repeated.probabilities(NEW))


def test_with_no_row_near_the_margin_the_prior_variance_remains():
    model = SVM().fit(X, Y).model_
    moderation = moderate(model, X, Y == 1, c_pos=2, c_neg=2, eta=1e300)
    assert moderation.variances(NEW) == pytest.approx(np.full(len(NEW), 2))


def test_curvature_is_the_second_derivative_clipped_at_zero():
    u, step = np.linspace(-3, 3, 61), 1e-4
    below, at, above = (point * expit(2 * point) for point in (u - step, u, u + step))
    expected = np.maximum((below - 2 * at + above) / step**2, 0)
    assert hinge_curvature(u, 2.0) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("mean", [-6, -1, 0.3, 50])
@pytest.mark.parametrize("deviation", [0.01, 1, 30])
def test_quadrature_matches_scipy(mean, deviation):
    def integrand(a):
        return expit(max(0, 1 + a) - max(0, 1 - a)) * norm.pdf(a, mean, deviation)

    expected, _ = quad(integrand, mean - 9 * deviation, mean + 9 * deviation, points=[-1, 1])
    actual = mean_likelihood(np.array([mean]), np.array([deviation**2]))
    assert actual[0] == pytest.approx(expected, rel=1e-6)


def test_no_variance_leaves_the_likelihood():
    actual = mean_likelihood(np.array([-3, 0, 0.5, 1.0]), np.zeros(4))
    assert actual == pytest.approx(expit([-4, 0, 1, 2]))
