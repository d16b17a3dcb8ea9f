from functools import cache

import numpy as np
import pytest
from scipy.special import expit

from oddsmith import metrics
from oddsmith.errors import InputError

# Log-odds at the mean score, their slope, the cost of a letter and the rows in a sample.
CAMPAIGNS = {"5% respond": (-3.05, 0.45, 0.68, 5000), "40% respond": (-0.45, 1, 5.5, 2000)}
SAMPLES = 200


@cache
def simulate(campaign, calibrated):
    """The true loss, profit and shortfall of a synthetic campaign, and estimates from samples."""
    intercept, slope, cost, rows = CAMPAIGNS[campaign]
    generator = np.random.default_rng(0)

    def draw(size):
        signal = slope * generator.normal(size=size)
        rate = expit(intercept + signal)
        p = rate if calibrated else expit(intercept + 0.7 + 2 * signal)
        amount = generator.lognormal(2.5, 0.45, size)
        gift = (generator.random(size) < rate) * amount * generator.lognormal(-0.125, 0.5, size)
        return rate, (gift, p, amount, cost)

    rate, (_, p, amount, _) = draw(500_000)
    net, mailed = rate * amount - cost, p * amount > cost
    per_row = [net.clip(0) - mailed * net, mailed * net, mailed * (p - rate) * amount]
    samples = [draw(rows)[1] for _ in range(SAMPLES)]
    losses = [metrics.miscalibration_loss(*sample) for sample in samples]
    promises = [metrics.profit_promise(*sample) for sample in samples]
    return rows * np.mean(per_row, axis=1), losses, promises


def coverage(estimates, truth):
    return np.mean([estimate.low <= truth <= estimate.high for estimate in estimates])


@pytest.mark.parametrize("calibrated", [True, False])
@pytest.mark.parametrize("campaign", CAMPAIGNS)
def test_the_loss_is_unbiased_and_intervals_cover(campaign, calibrated):
    (loss, profit, shortfall), losses, promises = simulate(campaign, calibrated)
    values = np.array([estimate.value for estimate in losses])
    assert abs(values.mean() - loss) < 3 * values.std() / np.sqrt(SAMPLES)
    assert coverage(losses, loss) >= 0.91
    assert 0.91 <= coverage([promise.realised for promise in promises], profit) <= 0.99
    assert 0.91 <= coverage([promise.shortfall for promise in promises], shortfall) <= 0.99


@pytest.mark.parametrize("campaign", CAMPAIGNS)
def test_a_calibrated_model_shows_no_loss_where_an_in_sample_fit_would(campaign):
    (loss, _, _), losses, _ = simulate(campaign, True)
    value, _, _, held_out, in_sample = np.mean(losses, axis=0)
    assert loss == 0
    assert held_out < 0 < in_sample
    assert abs(value) < in_sample / 4


def test_a_plain_loss_is_found():
    # One in ten gives 5, so each of the 1,000 letters that p calls for loses 0.50.
    loss = metrics.miscalibration_loss([5, 0], [0.5, 0.5], 5, 1, sample_weight=[100, 900])
    reach = 1.959964 * 5 * np.sqrt(1000 * 0.1 * 0.9)
    assert loss == pytest.approx((500, 500 - reach, 500 + reach, 500, 500))


def test_promise_by_hand():
    promise = metrics.profit_promise([0, 5], [0.02, 0.10], [50, 5], 0.68)
    assert (promise.mailed, promise.promised) == pytest.approx((1, 0.32))
    assert (promise.realised.value, promise.shortfall.value) == pytest.approx((-0.68, 1))
    both = metrics.profit_promise([0, 5], [0.02, 0.10], [50, 5], 0.68, mailed=[1, 1])
    assert (both.promised, both.realised.value) == pytest.approx((0.14, 3.64))


def test_an_empty_mailing_and_a_single_row_are_valid():
    assert metrics.profit_promise([0, 5], [0.1, 0.1], 5, 1) == (0, 0, (0, 0, 0), (0, 0, 0))
    assert metrics.miscalibration_loss([5], [0.1], 5, 1).held_out == 0


@pytest.mark.parametrize("measure", [metrics.profit_promise, metrics.miscalibration_loss])
def test_weights_count_as_rows_in_any_order(measure):
    generator = np.random.default_rng(0)
    p, amount = generator.random(80).round(1), generator.integers(1, 9, 80)
    gift, weights = amount * (generator.random(80) < p / 2), generator.integers(4, size=80)
    rows = generator.permutation(np.repeat(np.arange(80), weights))
    weighted = measure(gift, p, amount, 2, sample_weight=weights)
    assert np.hstack(weighted) == pytest.approx(
        np.hstack(measure(gift[rows], p[rows], amount[rows], 2))
    )


def test_fractional_weights_scale_the_loss():
    p = np.linspace(0.5, 1, 50)
    loss = metrics.miscalibration_loss([0] * 50, p, 5, 1, sample_weight=[0.5] * 50)
    assert loss.value == pytest.approx(25)


@pytest.mark.parametrize("measure", [metrics.profit_promise, metrics.miscalibration_loss])
def test_an_unknown_gift_is_refused(measure):
    with pytest.raises(InputError, match="gift, row 0: the gift is unknown"):
        measure([np.nan, 5], [0.1, 0.1], 5, 1)
