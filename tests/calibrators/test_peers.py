"""Agreement with other libraries, and with slow forms of the definitions."""

import numpy as np
import pytest
from betacal import BetaCalibration
from numpy.testing import assert_allclose
from scipy import optimize, stats
from scipy.special import expit
from sklearn.calibration import _SigmoidCalibration
from sklearn.isotonic import IsotonicRegression
from venn_abers import VennAbers

from oddsmith import calibrators as c
from oddsmith.models.standard import logistic

GRID = np.linspace(-4, 4, 161)


def draw(seed, rows=400, decimals=12):
    rng = np.random.default_rng(seed)
    scores = rng.normal(size=rows).round(decimals)
    return scores, (rng.random(rows) < expit(2 * scores - 1)).astype(int), rng.uniform(0.1, 3, rows)


@pytest.mark.parametrize("rows", [30, 400, 120_000])
def test_platt_matches_scikit_learn(rows):
    data = draw(0, rows)
    expected = _SigmoidCalibration().fit(*data).predict(GRID)
    assert_allclose(c.Platt().fit(*data).predict(GRID), expected, atol=1e-6)


def test_platt_recovers_from_a_warm_start_that_saw_no_positive():
    y = np.arange(120_000) % 17 == 1
    scores = np.random.default_rng(0).normal(size=len(y)) + y
    expected = _SigmoidCalibration().fit(scores, y.astype(int)).predict(GRID)
    assert_allclose(c.Platt().fit(scores, y).predict(GRID), expected, atol=1e-6)


@pytest.mark.parametrize("decimals", [1, 12])
@pytest.mark.parametrize("weighted", [False, True])
def test_isotonic_matches_scikit_learn(decimals, weighted):
    data = draw(1, decimals=decimals)[: 2 + weighted]
    expected = IsotonicRegression(out_of_bounds="clip").fit(*data).predict(GRID)
    assert_allclose(c.Isotonic().fit(*data).predict(GRID), expected, atol=1e-12)


def test_equal_width_binning_matches_scipy():
    scores, y, _ = draw(2)
    model, expected = c.Binning(bins=6, strategy="width"), stats.binned_statistic(scores, y, bins=6)
    assert_allclose(model.fit(scores, y).probabilities_, expected.statistic)


# Huge weights turn the smoothed targets back into the plain labels that the peers fit.
@pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::DeprecationWarning")
def test_beta_matches_betacal():
    scores, y, _ = draw(3)
    expected = BetaCalibration().fit(expit(scores)[:, None], y).predict(expit(GRID))
    model = c.Beta().fit(expit(scores), y, np.full(len(y), 1e9))
    assert_allclose(model.predict(expit(GRID)), expected, atol=2e-3)


def test_temperature_matches_logistic_regression_without_intercept():
    scores, y, _ = draw(4)
    peer = (
        logistic(1e12)
        .set_params(solver="lbfgs", fit_intercept=False, tol=1e-10)
        .fit(scores[:, None], y)
    )
    model = c.Temperature().fit(scores, y, np.full(len(y), 1e9))
    assert model.temperature_ == pytest.approx(1 / peer.coef_.item())


def test_e_calibration_matches_least_squares():
    scores, y, _ = draw(4)
    (expected,), _ = optimize.curve_fit(lambda s, factor: expit(2 * factor * s), scores, y)
    model = c.ECalibration().fit(scores, y, np.full(len(y), 1e9))
    assert model.c_ == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("decimals", [1, 12])
def test_venn_abers_matches_the_package(decimals):
    scores, y, _ = draw(5, decimals=decimals)
    scores, at = expit(scores), expit(np.concatenate((GRID, scores)))
    peer = VennAbers().fit(np.column_stack((1 - scores, scores)), y)
    p, interval = peer.predict_proba(np.column_stack((1 - at, at)))
    model = c.VennAbers().fit(scores, y)
    assert_allclose(model.predict_interval(at), interval, atol=1e-12)
    assert_allclose(model.predict(at), p[:, 1], atol=1e-12)


@pytest.mark.parametrize("seed", range(6))
def test_venn_abers_matches_refitting_for_each_new_row(seed):
    scores, y, weights = draw(seed, rows=40, decimals=1)
    weights *= [0.1, 1, 10][seed % 3]
    at = np.arange(-50, 51, 3) / 20
    expected = [
        [
            IsotonicRegression().fit([*scores, s], [*y, label], [*weights, 1]).predict([s])[0]
            for label in (0, 1)
        ]
        for s in at
    ]
    assert_allclose(
        c.VennAbers().fit(scores, y, weights).predict_interval(at), expected, atol=1e-12
    )


@pytest.mark.parametrize(
    ("kind", "law", "tolerance"),
    [
        (c.GaussianBayes, stats.norm, 1e-12),
        (c.LaplaceBayes, stats.laplace, 1e-12),
        (c.AsymmetricLaplaceBayes, stats.laplace_asymmetric, 5e-3),
    ],
)
def test_bayes_matches_densities_fitted_by_scipy(kind, law, tolerance):
    y = np.arange(1000) < 300
    scores = stats.laplace_asymmetric.rvs(np.where(y, 0.6, 1.5), loc=y, random_state=0)
    negative, positive = (
        law.pdf(GRID, *law.fit(scores[rows])) * (rows.sum() + 1) for rows in (~y, y)
    )
    expected = positive / (positive + negative)
    assert_allclose(kind().fit(scores, y).predict(GRID), expected, atol=tolerance)


def test_assignment_values_follow_the_definition():
    winning = np.array([0.6, 0.7, 0.8, 0.9])
    # Mean 3/4 and variance 1/60 give a concentration of 10.25; there are 4 rows, half of them hits.
    expected = stats.beta.ppf(stats.beta.cdf(winning, 0.75 * 10.25, 0.25 * 10.25), 2, 2)
    assert_allclose(c.AssignmentValues().fit(winning, [0, 1, 0, 1]).predict(winning), expected)
    mirrored = c.AssignmentValues().fit(1 - winning, [1, 0, 1, 0])
    assert_allclose(mirrored.predict(1 - winning), 1 - expected)
