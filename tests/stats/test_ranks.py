import numpy as np
import pytest

from oddsmith.stats.ranks import friedman, signed_rank


def test_signed_rank_matches_hollander_and_wolfes_depression_example():
    first = np.array([1.83, 0.50, 1.62, 2.48, 1.68, 1.88, 1.55, 3.06, 1.30])
    second = np.array([0.878, 0.647, 0.598, 2.05, 1.06, 1.29, 1.06, 3.14, 1.29])
    assert signed_rank(first - second) == pytest.approx((0.46, 0.010, 0.786, 20 / 512))


def test_ten_sets_that_agree_give_the_smallest_p_on_zitniks_slides():
    assert signed_rank(np.arange(1.0, 11)).p == pytest.approx(0.00195, abs=5e-6)


def test_no_difference_is_no_evidence():
    assert signed_rank(np.zeros(8)) == (0, 0, 0, 1)


def test_friedman_on_one_order_and_demsars_critical_difference():
    test = friedman(np.tile([0.3, 0.1, 0.2, 0.4], (14, 1)))
    assert test.mean_ranks.tolist() == [3, 1, 2, 4]
    assert test.statistic == pytest.approx(14 * 3)
    assert test.critical_difference == pytest.approx(1.25, abs=0.005)
