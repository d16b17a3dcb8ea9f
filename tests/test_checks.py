import numpy as np
import pandas as pd
import pytest

from oddsmith import checks


@pytest.mark.parametrize(
    "labels", [[0, 1], [-1, 1], [False, True], [[0.0], [1.0]], pd.Series([0, 1], dtype="Int64")]
)
def test_the_usual_label_codings_agree(labels):
    assert checks.as_labels(labels).tolist() == [False, True]


@pytest.mark.parametrize(
    ("labels", "pos_label", "message"),
    [
        ([1, 2], None, "holds the labels 1, 2"),
        ([-1, 0, 1], None, "holds 3 labels"),
        (["no", "yes"], "Yes", "holds 'no', 'yes'"),
        ([0, np.nan], None, "row 1: the label is missing"),
        (pd.Series([True, None], dtype="boolean"), None, "row 1: the label is missing"),
    ],
)
def test_unclear_labels_are_refused(labels, pos_label, message):
    with pytest.raises(ValueError, match=message):
        checks.as_labels(labels, pos_label=pos_label)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([1, np.inf], "row 1"),
        ([1, None], "row 1"),
        (["1"], "row 0"),
        ([], "empty"),
        (np.eye(2), "shape"),
    ],
)
def test_what_is_not_a_column_of_numbers_is_refused(values, message):
    with pytest.raises(ValueError, match=f"scores.*{message}"):
        checks.as_numbers(values, "scores")
