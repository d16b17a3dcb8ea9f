import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from oddsmith.numerics.pav import pool_adjacent_violators
from oddsmith.numerics.ties import pool_ties


def test_blocks_worked_by_hand():
    pooled = pool_ties(np.arange(6.0), np.array([0, 1, 0, 0, 1, 1], dtype=bool))
    blocks = pool_adjacent_violators(pooled)
    assert (blocks.first.tolist(), blocks.last.tolist()) == ([0, 1, 4], [0, 3, 5])
    assert blocks.rate.tolist() == [0, 1 / 3, 1]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.tuples(st.integers(-5, 5), st.booleans()), min_size=1))
def test_pooling_counts_the_rows_at_each_score_with_or_without_weights(rows):
    scores, positive = np.array(rows, dtype=float).T
    distinct, counts = np.unique(scores, return_counts=True)
    expected = distinct, counts, [positive[scores == score].sum() for score in distinct]
    for weights in (None, np.ones(len(rows))):
        np.testing.assert_array_equal(pool_ties(scores, positive == 1, weights), expected)
