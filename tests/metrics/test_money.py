import numpy as np
import pandas as pd
import pytest

from oddsmith import metrics
from oddsmith.errors import InputError

GIFT = [10, 0, 0, 5]


def test_profit_by_hand():
    assert metrics.profit(GIFT, [1, 1, 0, 0], 0.68) == pytest.approx(8.64)
    assert metrics.profit(GIFT, [True] * 4, [1, 2, 3, 4]) == 5
    assert metrics.profit(GIFT, [1, 1, 0, 0], 1, sample_weight=[2, 3, 1, 1]) == 15
    assert metrics.profit(GIFT, [False] * 4, 0.68) == 0


def test_the_curve_starts_at_0_and_takes_a_tie_in_one_step():
    curve = metrics.profit_curve(GIFT, [3, 3, 1, 2], 1)
    assert curve.to_dict("list") == {"mailed": [0, 2, 3, 4], "profit": [0, 8, 12, 11]}
    assert curve["mailed"].dtype.kind == "i"


def test_the_curve_counts_weights_as_rows():
    curve = metrics.profit_curve(GIFT, [3, 3, 1, 2], 1, sample_weight=[2, 1, 3, 0])
    assert curve.to_dict("list") == {"mailed": [0, 3, 6], "profit": [0, 17, 14]}


@pytest.mark.parametrize("gift", [[5, np.nan], [5, None], pd.array([5, None], dtype="Float64")])
@pytest.mark.parametrize("measure", [metrics.profit, metrics.profit_curve])
def test_an_unknown_gift_is_never_0_even_if_not_mailed(measure, gift):
    with pytest.raises(InputError, match="gift, row 1"):
        measure(gift, [1, 0], 1)


@pytest.mark.parametrize(
    ("mailed", "cost", "message"),
    [
        ([0, 1, 2, 3], 1, "mailed, row 2"),
        ([0, 1], 1, "mailed has 2"),
        ([1] * 4, -1, "cost cannot be -1"),
        ([1] * 4, [1, 2], "cost has shape"),
        ([1] * 4, "0.68", "is not a number"),
    ],
)
def test_profit_refuses(mailed, cost, message):
    with pytest.raises(InputError, match=message):
        metrics.profit(GIFT, mailed, cost)
