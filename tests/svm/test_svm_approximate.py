import numpy as np
import pytest
from sklearn.kernel_approximation import Nystroem
from sklearn.svm import SVC

from oddsmith.svm import approximate
from oddsmith.svm.problem import Kernel, Problem


def test_it_is_a_linear_svm_on_scikit_learns_nystroem_features(kernel, noisy_rows):
    features, positive = noisy_rows(600)
    weights = np.random.default_rng(1).uniform(0, 2, 600)
    problem = Problem(2, 1, kernel)
    model = approximate.solve(features, positive, problem, weights=weights, landmarks=25)
    settings = {"gamma": kernel.gamma, "degree": kernel.degree, "coef0": kernel.coef0}
    nystroem = Nystroem(kernel.name, n_components=25, **settings).fit(model.support_vectors)
    mapped = nystroem.transform(features)
    linear = SVC(kernel="linear", class_weight={0: 1, 1: 2}).fit(mapped, positive, weights)
    expected = linear.decision_function(mapped)
    assert model.support_vectors.shape == (25, 4)
    assert model.decision_values(features) == pytest.approx(expected, abs=0.05, rel=0.03)


def test_the_seed_alone_decides_the_model(noisy_rows):
    features, positive = noisy_rows(300)
    first, reversed_rows, other_seed = (
        approximate.solve(features[::step], positive[::step], Problem(), landmarks=20, seed=seed)
        for step, seed in [(1, 0), (-1, 0), (1, 1)]
    )
    assert first.coefficients.tolist() == reversed_rows.coefficients.tolist()
    assert first.support_vectors.tolist() != other_seed.support_vectors.tolist()


@pytest.mark.parametrize("c", [1e-6, 1, 400])
def test_blank_features_give_the_heavier_class(kernel, c):
    model = approximate.solve(np.zeros((10, 2)), np.arange(10) < 3, Problem(c, c, kernel))
    assert model.decision_values(np.zeros((1, 2))) == pytest.approx([-1], abs=0.02)


def test_separable_classes_are_separated(noisy_rows):
    features, _ = noisy_rows(200)
    positive = features[:, 0] > 0
    features[positive, 0] += 1
    model = approximate.solve(features, positive, Problem(400, 400, Kernel("linear")))
    margins = np.where(positive, 1, -1) * model.decision_values(features)
    assert margins.min() == pytest.approx(1, abs=0.02)


def test_stopping_short_warns(noisy_rows, monkeypatch):
    monkeypatch.setattr(approximate, "STEPS_PER_WIDTH", 1)
    with pytest.warns(RuntimeWarning, match="before converging"):
        approximate.solve(*noisy_rows(100), Problem())
