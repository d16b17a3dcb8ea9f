from itertools import permutations

import numpy as np
import pytest

from oddsmith import metrics
from oddsmith.errors import InputError


def test_lift_is_1_at_any_depth_when_all_scores_tie():
    lifts = metrics.lift([1, 1, 0, 0, 0, 0, 0], [0.3] * 7, np.linspace(0, 1, 51))
    assert lifts == pytest.approx(1)


def test_by_hand():
    y, scores = [1, 0, 1, 0, 0], [5, 4, 3, 2, 1]
    assert metrics.gain(y, scores, [0, 0.1, 0.4, 0.6, 1]) == pytest.approx([0, 0.25, 0.5, 1, 1])
    assert metrics.lift(y, scores, [0, 0.2, 0.4, 1]) == pytest.approx([2.5, 2.5, 1.25, 1])
    assert type(metrics.lift(y, scores, 0.2)) is float


def test_gain_is_the_mean_over_every_way_to_break_ties():
    y, scores = np.array([1, 0, 0, 1, 1, 0]), np.array([2, 2, 2, 1, 1, 0])
    orders = [sorted(order, key=lambda row: -scores[row]) for order in permutations(range(6))]
    expected = y[orders].cumsum(axis=1).mean(axis=0) / 3
    assert metrics.gain(y, scores, np.arange(1, 7) / 6) == pytest.approx(expected)


def test_a_percentage_is_not_a_depth():
    with pytest.raises(InputError, match="depth cannot be 10"):
        metrics.lift([0, 1], [0, 1], 10)


def test_one_class_has_no_ranking():
    with pytest.raises(InputError, match="0 positive and 2 negative"):
        metrics.auc([0, 0, 1], [1, 2, 3], sample_weight=[1, 1, 0])
