import numpy as np
import pytest
from scipy.stats import binom

from oddsmith import metrics


def test_the_band_of_one_value_is_the_binomials_central_range():
    (row,) = metrics.corp_table(np.zeros(400), np.full(400, 0.3), rounds=2000).itertuples()
    expected = np.array(binom.interval(0.95, 400, 0.3)) / 400
    assert (row.low, row.high) == pytest.approx(expected, abs=0.005)


def test_the_band_holds_calibrated_curves_at_its_level_and_not_others():
    generator = np.random.default_rng(0)
    p = np.sort(generator.beta(2, 6, 2000))
    band = metrics.corp_table(np.zeros(2000), p, level=0.9, rounds=400)

    def share_inside(truth):
        curve = metrics.corp_table(generator.random(2000) < truth, p, rounds=2)["recalibrated"]
        return curve.between(band["low"], band["high"]).mean()

    assert np.mean([share_inside(p) for _ in range(100)]) == pytest.approx(0.9, abs=0.03)
    assert share_inside(p / 2) < 0.3


def test_the_band_is_finite_between_the_tiny_probabilities_of_naive_bayes():
    p = np.r_[np.arange(3000) * 5e-324, np.linspace(0.5, 1, 7)]
    band = metrics.corp_table(p > 0.7, p, rounds=20)[["low", "high"]].to_numpy()
    assert ((band >= 0) & (band <= 1)).all()
