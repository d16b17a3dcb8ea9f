import numpy as np
import pytest
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import brier_score_loss

from oddsmith import metrics


def test_all_of_a_perfect_rankings_brier_score_is_miscalibration():
    y, p = [0, 0, 1, 1], [0.2, 0.2, 0.8, 0.8]
    assert metrics.brier(y, p) == pytest.approx(0.04)
    assert metrics.brier_decomposition(y, p) == pytest.approx((0.04, 0.04, 0))
    assert metrics.corp_decomposition(y, p) == pytest.approx((0.04, 0.04, 0.25, 0.25))
    assert metrics.cal_loss(y, p) == pytest.approx(0.04)


def test_tied_segments_agree_with_their_definition(sample):
    y, p, w = sample
    rate = np.array([np.average(y[p == value], weights=w[p == value]) for value in p])
    parts = np.average([(p - y) ** 2, (p - rate) ** 2, rate * (1 - rate)], weights=w, axis=1)
    assert metrics.brier_decomposition(y, p, sample_weight=w) == pytest.approx(parts)
    assert metrics.cal_loss(y, p, segments="ties", sample_weight=w) == pytest.approx(parts[1])


def test_isotonic_measures_agree_with_scikit_learn(sample):
    y, p, w = sample
    fit = IsotonicRegression().fit_transform(p, y, sample_weight=w)
    base = np.full(len(y), np.average(y, weights=w))
    raw, best, flat = (brier_score_loss(y, q, sample_weight=w) for q in (p, fit, base))
    corp = metrics.corp_decomposition(y, p, sample_weight=w)
    assert corp == pytest.approx((raw, raw - best, flat - best, flat))
    gap = np.average((p - fit) ** 2, weights=w)
    assert metrics.cal_loss(y, p, sample_weight=w) == pytest.approx(gap)
    curve = metrics.corp_table(y, p, rounds=2, sample_weight=w).set_index("probability")
    assert curve["recalibrated"][p].to_numpy() == pytest.approx(fit)
