import numpy as np
import pytest

from oddsmith.numerics.bins import merge_bins
from oddsmith.numerics.wilcoxon import Estimates


def around(values, half_width):
    values = np.array(values)
    return Estimates(values, values - half_width, values + half_width)


@pytest.mark.parametrize(("t_in", "firsts"), [(0.5, [0, 2]), (0.9, [0, 1, 2])])
def test_intervals_that_share_enough_merge(t_in, firsts):
    first, _ = merge_bins(around([0.2, 0.24, 0.8], 0.1), np.ones(3), t_count=0, t_in=t_in)
    assert first.tolist() == firsts


def test_a_small_bin_joins_the_neighbour_most_like_it():
    weight = np.array([10.0, 1, 9])
    first, merged = merge_bins(around([0.1, 0.7, 0.8], 0.01), weight, t_count=5, t_in=0.5)
    assert first.tolist() == [0, 1]
    np.testing.assert_allclose(merged, [[0.1, 0.79], [0.09, 0.78], [0.11, 0.8]])


def test_merging_keeps_the_mean_and_the_order_and_leaves_no_small_bin():
    rng = np.random.default_rng(0)
    values, weight = np.sort(rng.random(500)), rng.integers(1, 4, 500).astype(float)
    first, merged = merge_bins(around(values, 0.01), weight, t_count=20, t_in=0.5)
    totals = np.add.reduceat(weight, first)
    assert len(first) > 5
    assert totals.min() >= 20
    assert (np.diff(merged.value) > 0).all()
    assert totals @ merged.value == pytest.approx(weight @ values)
