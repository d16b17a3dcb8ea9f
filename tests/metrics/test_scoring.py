import numpy as np
import pytest
from sklearn import metrics as reference

from oddsmith import metrics
from oddsmith.errors import InputError


def test_scores_agree_with_scikit_learn(sample):
    y, p, w = sample
    for ours, theirs, prediction in [
        (metrics.brier, reference.brier_score_loss, p),
        (metrics.log_loss, reference.log_loss, p),
        (metrics.f1, reference.f1_score, p > 0.4),
        (metrics.auc, reference.roc_auc_score, p),
    ]:
        for weights in (None, w):
            expected = theirs(y, prediction, sample_weight=weights)
            assert ours(y, prediction, sample_weight=weights) == pytest.approx(expected)


def test_log_loss_is_infinite_and_counts_the_impossible_rows():
    with pytest.warns(RuntimeWarning, match="in 2 of 4 rows, first in row 1"):
        assert metrics.log_loss([1, 1, 0, 0], [0.5, 0, 1, 0]) == np.inf


def test_log_loss_clips_nothing():
    assert metrics.log_loss([1, 0], [1, 0]) == 0
    assert metrics.log_loss([1], [1e-300]) == pytest.approx(300 * np.log(10))
    assert metrics.log_loss([0], [1e-20]) == 1e-20


def test_an_impossible_row_of_weight_0_is_dropped():
    assert metrics.log_loss([1, 1], [0, 0.5], sample_weight=[0, 1]) == pytest.approx(np.log(2))


@pytest.mark.parametrize(
    ("y", "predicted", "pos_label", "expected"),
    [
        ([0, 0], [0, 0], None, 0),
        ([-1, 1, 1], [-1, 1, -1], None, 2 / 3),
        (["no", "yes"], ["no", "no"], "yes", 0),
        (["yes", "yes"], ["no", "yes"], "yes", 2 / 3),
        (["no", "yes"], [False, True], "yes", 1),
        ([0, 0, 1], [0, 1, 1], 0, 2 / 3),
    ],
)
def test_f1_reads_predictions_as_it_reads_labels(y, predicted, pos_label, expected):
    assert metrics.f1(y, predicted, pos_label=pos_label) == pytest.approx(expected)


def test_f1_refuses_predictions_that_are_not_labels():
    with pytest.raises(InputError, match="predicted, row 1: 'Yes'"):
        metrics.f1(["no", "yes"], ["no", "Yes"], pos_label="yes")
    with pytest.raises(InputError, match="predicted holds"):
        metrics.f1([0, 1], [0.2, 0.9])
