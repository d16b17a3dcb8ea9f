import numpy as np
import pytest


@pytest.fixture(params=["distinct", "tied"])
def sample(request):
    """Synthetic labels, miscalibrated probabilities and fractional weights."""
    generator = np.random.default_rng(0)
    p = generator.uniform(0.02, 0.98, 257)
    if request.param == "tied":
        p = np.round(p * 20).clip(1, 19) / 20
    return generator.random(257) < p**1.5, p, generator.uniform(0.1, 3, 257)
