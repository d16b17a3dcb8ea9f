import numpy as np
import pytest

from oddsmith import stats
from oddsmith.errors import InputError
from oddsmith.stats import bootstrap


def all_counts(n, **options):
    return np.concatenate(list(stats.bootstrap_counts(n, **options)))


def test_each_round_draws_n_rows_with_replacement():
    counts = all_counts(1000, rounds=50, seed=0)
    assert counts.shape == (50, 1000)
    assert (counts.sum(axis=1) == 1000).all()
    assert (counts == 0).mean() == pytest.approx(1 / np.e, abs=0.01)


def test_blocks_are_bounded_and_change_no_resample(monkeypatch):
    whole = all_counts(30, rounds=25, seed=3)
    monkeypatch.setattr(bootstrap, "_CELLS_IN_A_BLOCK", 100)
    assert max(block.size for block in stats.bootstrap_counts(30, rounds=25, seed=3)) <= 100
    assert np.array_equal(all_counts(30, rounds=40, seed=3)[:25], whole)
    assert not np.array_equal(all_counts(30, rounds=25, seed=4), whole)


def test_sums_are_paired_across_columns_and_calls():
    values = np.random.default_rng(0).normal(size=(200, 2))
    sums = stats.bootstrap_sums(values, rounds=30, seed=1)
    difference = stats.bootstrap_sums(values[:, 0] - values[:, 1], rounds=30, seed=1)
    assert sums[:, 0] - sums[:, 1] == pytest.approx(difference)


def test_spread_is_the_standard_error_of_a_sum():
    values = np.random.default_rng(0).exponential(size=400)
    sums = stats.bootstrap_sums(values, rounds=4000, seed=0)
    assert sums.mean() == pytest.approx(values.sum(), rel=0.005)
    assert sums.std() == pytest.approx(20 * values.std(), rel=0.05)


def test_a_missing_value_is_named():
    with pytest.raises(InputError, match="values, column 1, row 2: nan"):
        stats.bootstrap_sums([[1, 2], [3, 4], [5, np.nan]], rounds=2, seed=0)


def test_options_are_checked_before_the_first_block_is_asked_for():
    with pytest.raises(InputError, match="rounds cannot be 0"):
        stats.bootstrap_counts(5, rounds=0, seed=0)
