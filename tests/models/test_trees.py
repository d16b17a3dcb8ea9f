import numpy as np
import pytest

from oddsmith.models.trees import SmoothedTree

# Three values with 0 of 12, 3 of 6 and 2 of 2 positive. The tree splits 0 from the rest first.
FEATURES = np.repeat([0.0, 1, 2], [12, 6, 2])[:, None]
POSITIVE = np.repeat([False, True], [15, 5])
VALUES = np.array([[0.0], [1], [2]])


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [0, 3 / 6, 1]),
        ({"smoothing": 4}, [1 / 16, 4 / 10, 3 / 6]),
        ({"curtail": 3}, [0, 3 / 6, 5 / 8]),
        ({"curtail": 9}, [0, 5 / 20, 5 / 20]),
        ({"curtail": 3, "smoothing": 4}, [1 / 16, 4 / 10, 6 / 12]),
    ],
)
def test_smoothing_and_curtailment_give_hand_worked_values(options, expected):
    tree = SmoothedTree(**options).fit(FEATURES, POSITIVE)
    assert tree.predict_proba(VALUES)[:, 1] == pytest.approx(expected)


def test_bagging_copes_with_samples_that_hold_no_positive():
    positive = np.arange(20) == 19
    probabilities = (
        SmoothedTree(curtail=50, bags=400).fit(FEATURES, positive).predict_proba(VALUES)[:, 1]
    )
    assert probabilities == pytest.approx([1 / 20] * 3, abs=0.01)
