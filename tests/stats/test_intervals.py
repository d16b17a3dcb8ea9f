import numpy as np
import pytest
from scipy.stats import binomtest

from oddsmith import stats
from oddsmith.errors import InputError


@pytest.mark.parametrize("level", [0.5, 0.95, 0.999])
@pytest.mark.parametrize(("successes", "trials"), [(0, 2), (1, 1), (7, 20), (4843, 95412)])
def test_wilson_agrees_with_scipy(successes, trials, level):
    expected = binomtest(successes, trials).proportion_ci(level, method="wilson")
    assert stats.wilson_interval(successes, trials, level) == pytest.approx(tuple(expected))


def test_wilson_reaches_0_and_1_exactly():
    trials = np.arange(1, 500)
    assert (stats.wilson_interval(0, trials).low == 0).all()
    assert (stats.wilson_interval(trials, trials).high == 1).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 3], 2), "row 1: 3 of 2"),
        ((0, 0), "0 of 0"),
        ((-1, 2), "-1 of 2"),
        (([1, 2], [3, 4, 5]), "one shape"),
        ((1, 2, 95), "level cannot be 95"),
    ],
)
def test_wilson_refuses(arguments, message):
    with pytest.raises(InputError, match=message):
        stats.wilson_interval(*arguments)


def test_percentiles_run_down_each_column():
    draws = np.arange(101.0)
    assert stats.percentile_interval(draws, 0.9) == pytest.approx((5, 95))
    low, high = stats.percentile_interval(np.column_stack([draws, -draws]))
    assert low == pytest.approx([2.5, -97.5])
    assert high == pytest.approx([97.5, -2.5])
