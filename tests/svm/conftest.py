import numpy as np
import pytest

from oddsmith.svm.problem import Kernel


@pytest.fixture(
    params=[Kernel("rbf", 0.5), Kernel("polynomial", 0.25, 3, 1.0), Kernel("linear")],
    ids=lambda kernel: kernel.name,
)
def kernel(request):
    return request.param


@pytest.fixture
def noisy_rows():
    """Makes synthetic (features, positive), with classes that overlap along a curved border."""

    def make(rows, columns=4, seed=0):
        random = np.random.default_rng(seed)
        features = random.standard_normal((rows, columns))
        signal = 2 * features[:, 0] + features[:, -1] ** 2 - 2
        return features, random.logistic(size=rows) < signal

    return make
