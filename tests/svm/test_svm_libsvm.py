import numpy as np
import pytest

from oddsmith.errors import InputError
from oddsmith.svm import libsvm
from oddsmith.svm.problem import Kernel, Problem


@pytest.mark.parametrize("order", [[0, 1], [1, 0]])
def test_two_points_give_the_line_between_them(order):
    features, positive = np.array([[1.0], [3.0]]), np.array([False, True])
    model = libsvm.solve(features[order], positive[order], Problem(kernel=Kernel("linear")))
    assert model.decision_values(np.array([[0.0], [2], [5]])) == pytest.approx([-2, 0, 3])


def test_each_class_has_its_own_penalty(noisy_rows):
    model = libsvm.solve(*noisy_rows(200), Problem(3, 0.5))
    assert (model.coefficients.max(), model.coefficients.min()) == (3, -0.5)


def test_progress_is_logged_and_nothing_is_printed(noisy_rows, caplog, capfd):
    with caplog.at_level("INFO"):
        libsvm.solve(*noisy_rows(100), Problem(100, 100))
    assert "100 iterations" in caplog.text
    assert capfd.readouterr() == ("", "")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"cannot load .*absent"):
        libsvm.reference_values(tmp_path / "absent", np.ones((1, 1)))
