import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel

from oddsmith.svm.fast import factors, kernels
from oddsmith.svm.model import Model
from oddsmith.svm.problem import Kernel
from oddsmith.threads import Threads


@pytest.mark.parametrize(("dtype", "error"), [(np.float32, 3e-7), (np.float64, 1e-14)])
def test_exp_is_accurate_to_rounding(dtype, error):
    # Sixty-fourths have exact squares, so only exp can be wrong.
    rows = np.arange(2000)[:, None] / 64
    with Threads() as threads:
        panels = kernels.Panels(rows, Kernel(gamma=np.log(2)), dtype, threads)
        values = panels.matrix(np.zeros((1, 1)))[0, :2000]
    assert values[0] == 1
    assert values == pytest.approx(np.exp2(-(rows[:, 0] ** 2)), rel=error, abs=1e-18)


def test_a_score_does_not_depend_on_its_batch(kernel, noisy_rows, monkeypatch):
    features, _ = noisy_rows(2100)
    model = Model(kernel, features[:51], np.linspace(-1, 2, 51), 0.1)
    together = kernels.decision_values(model, features)
    monkeypatch.setattr(kernels, "_BATCH_SIZE", 1)
    assert kernels.decision_values(model, features).tolist() == together.tolist()
    assert kernels.decision_values(model, features[77:78]) == together[77]
    assert kernels.decision_values(model, features[:0]).shape == (0,)


@pytest.mark.parametrize(("dtype", "error"), [(np.float32, 1e-4), (np.float64, 1e-12)])
@pytest.mark.parametrize("columns", [1, 3, 9])
@pytest.mark.parametrize("gamma", [0.1, 50.0])
def test_sums_by_table_are_those_of_scikit_learns_kernel(dtype, error, columns, gamma):
    random = np.random.default_rng(columns)
    vectors, rows = random.integers(-3, 4, (601, columns)) / 2, random.normal(size=(131, columns))
    coefficients = random.normal(size=601)
    assert len(factors.tabulate(vectors, coefficients).values) == 7 * columns
    with Threads() as threads:
        sums = kernels.Panels(rows, Kernel(gamma=gamma), dtype, threads).sums(vectors, coefficients)
    assert sums == pytest.approx(rbf_kernel(rows, vectors, gamma) @ coefficients, abs=error)


def test_vectors_with_too_many_values_get_no_table(noisy_rows):
    assert factors.tabulate(noisy_rows(500)[0], np.ones(500)) is None
    assert factors.tabulate(np.zeros((0, 3)), np.ones(0)) is None
