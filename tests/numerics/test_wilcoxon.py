import numpy as np
import pytest
from scipy.stats import wilcoxon

from oddsmith.numerics.wilcoxon import pseudomedians


def test_three_values_worked_by_hand():
    # The averages are 0, 0.5, 1, 2.5, 3 and 5.
    assert np.ravel(pseudomedians(np.array([[5.0, 0, 1]]))).tolist() == [1.75, 0, 5]


@pytest.mark.parametrize("size", [6, 9, 20, 30])
def test_the_interval_holds_the_centres_that_scipy_does_not_reject(size):
    sample = np.random.default_rng(size).normal(size=size)
    _, (low,), (high,) = pseudomedians(sample[None], 0.95)
    centres = [low - 1e-9, low + 1e-9, high - 1e-9, high + 1e-9]
    rejected = [wilcoxon(sample - centre, method="exact").pvalue < 0.05 for centre in centres]
    assert rejected == [True, False, False, True]


def test_missing_values_are_left_out():
    samples = np.array([[np.nan, 5, 0, 1], [np.nan] * 4, [np.nan, 2, np.nan, np.nan]])
    np.testing.assert_array_equal(pseudomedians(samples).value, [1.75, np.nan, 2])
