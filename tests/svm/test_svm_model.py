import numpy as np
import pytest
from sklearn.metrics.pairwise import pairwise_kernels

from oddsmith.svm.model import Model
from oddsmith.svm.problem import Kernel
from oddsmith.svm.solvers import get_scorer

pytestmark = pytest.mark.parametrize("solver", ["libsvm", "fast"])


def test_a_worked_value(solver):
    model = Model(Kernel(gamma=np.log(2)), np.array([[0.0, 0], [1, 1]]), np.array([3.0, -2]), 0.25)
    values = get_scorer(solver)(model, np.array([[0.0, 0], [1, 0], [1e6, 0]]))
    assert values == pytest.approx([3 - 2 / 4 + 0.25, 3 / 2 - 2 / 2 + 0.25, 0.25], abs=1e-14)


@pytest.mark.parametrize(("rows", "vectors", "columns"), [(1, 1, 1), (33, 2, 108), (300, 777, 7)])
def test_values_match_scikit_learns_kernels(solver, kernel, rows, vectors, columns):
    random = np.random.default_rng(0)
    features, support = (random.standard_normal((count, columns)) for count in (rows, vectors))
    model = Model(kernel, support, random.standard_normal(vectors), -0.5)
    settings = {"gamma": kernel.gamma, "degree": kernel.degree, "coef0": kernel.coef0}
    matrix = pairwise_kernels(features, support, kernel.name, filter_params=True, **settings)
    expected = matrix @ model.coefficients - 0.5
    assert get_scorer(solver)(model, features) == pytest.approx(expected, rel=1e-11, abs=1e-11)


def test_equal_rows_tie_exactly(solver, kernel, noisy_rows):
    features, _ = noisy_rows(301)
    model = Model(kernel, features, np.linspace(-1, 1, 301), 0.1)
    values = get_scorer(solver)(model, np.tile(features, (3, 1))).reshape(3, -1)
    assert (values == values[0]).all()


def test_no_vectors_leave_the_intercept(solver, kernel):
    model = Model(kernel, np.empty((0, 2)), np.empty(0), 0.5)
    assert get_scorer(solver)(model, np.ones((3, 2))).tolist() == [0.5] * 3
