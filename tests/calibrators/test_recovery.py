"""On synthetic data from its own family, each method finds the true curve."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from oddsmith.calibrators import Binning, BootBinning, BootIsotonic, Isotonic, make_calibrator

ROWS = 30_000


def from_curve(curve):
    def draw(rng):
        scores = rng.normal(size=ROWS)
        return scores, curve(scores)

    return draw


def from_densities(negative, positive):
    def draw(rng):
        scores = np.append(negative.rvs(ROWS * 2 // 3, rng), positive.rvs(ROWS // 3, rng))
        return scores, 1 / (1 + 2 * negative.pdf(scores) / positive.pdf(scores))

    return draw


SIGMOID = from_curve(lambda s: expit(2 * s - 1))
CENTRED = from_curve(lambda s: expit(s / 0.4))
STAIRS = from_curve(lambda s: 0.1 + 0.3 * (s > stats.norm.ppf(0.3)) + 0.5 * (s > 0))
BENT = from_curve(lambda s: expit(0.2 * s + 3 * np.clip(s, -0.5, 0.5)))
SKEWED = from_curve(lambda s: expit(0.4 * np.log(expit(s)) - 3 * np.log(expit(-s)) - 2))
TRUTHS = {
    "platt": (SIGMOID, 0.005),
    "temperature": (CENTRED, 0.005),
    "e_calibration": (CENTRED, 0.005),
    "beta": (SKEWED, 0.006),
    "piecewise_logistic": (BENT, 0.01),
    "binning": (STAIRS, 0.01),
    "boot_binning": (STAIRS, 0.01),
    "isotonic": (BENT, 0.015),
    "boot_isotonic": (BENT, 0.015),
    "venn_abers": (BENT, 0.015),
    "auto": (STAIRS, 0.01),
    "assignment_values": (from_curve(expit), 0.02),
    "gaussian": (from_densities(stats.norm(0, 1), stats.norm(2, 1.5)), 0.005),
    "laplace": (from_densities(stats.laplace(0, 1), stats.laplace(2, 1.5)), 0.005),
    "asymmetric_laplace": (
        from_densities(stats.laplace_asymmetric(1.5), stats.laplace_asymmetric(0.6, 1)),
        0.006,
    ),
}


@pytest.mark.parametrize("name", TRUTHS)
def test_the_mean_error_against_the_true_curve_is_small(name):
    draw, tolerance = TRUTHS[name]
    rng = np.random.default_rng(0)
    scores, truth = draw(rng)
    model = make_calibrator(name, input="margin").fit(scores, rng.random(ROWS) < truth)
    scores, truth = draw(rng)
    assert np.abs(model.predict(scores) - truth).mean() < tolerance


@pytest.mark.parametrize(("boot", "plain"), [(BootBinning, Binning), (BootIsotonic, Isotonic)])
def test_the_bootstrap_comes_nearer_the_truth_on_300_rows(boot, plain):
    rng = np.random.default_rng(0)
    at = rng.normal(size=500)
    errors = np.zeros(2)
    for _ in range(30):
        scores = rng.normal(size=300)
        y = rng.random(300) < expit(2 * scores)
        errors += [
            np.mean((kind().fit(scores, y).predict(at) - expit(2 * at)) ** 2)
            for kind in (boot, plain)
        ]
    assert errors[0] < errors[1]


def test_boot_options_take_effect():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=400)
    y = rng.random(400) < expit(2 * scores)
    model = BootBinning().fit(scores, y)
    assert ((model.lower_ <= model.probabilities_) & (model.probabilities_ <= model.upper_)).all()
    coarse = BootBinning(t_count=50).fit(scores, y)
    assert np.bincount(np.searchsorted(coarse.edges_, scores)).min() >= 50
    assert len(BootBinning(t_in=0).fit(scores, y).edges_) < len(model.edges_)
    assert (
        BootBinning(random_state=1).fit(scores, y).predict(scores) != model.predict(scores)
    ).any()
