import numpy as np
import pytest

from oddsmith.svm.fast import kernels
from oddsmith.svm.fast.threads import Threads
from oddsmith.svm.model import Model
from oddsmith.svm.problem import Kernel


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
