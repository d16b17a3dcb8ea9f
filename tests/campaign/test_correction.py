"""The correction of expected incomes, against worked values and a known truth."""

import numpy as np
import pytest

from oddsmith.campaign.correction import Correction
from oddsmith.campaign.model import Campaign
from oddsmith.data.dataset import Layout
from tests.support.campaigns import prepared_past, searched
from tests.support.donors import donors


def test_the_line_is_straight_between_its_knots_and_in_proportion_beyond():
    income = np.array([0, 0.5, 2, 6])
    assert Correction([1, 3], [1.2, 2.4]).factors(income) == pytest.approx([1.2, 1.2, 0.9, 0.8])


def test_an_uncertain_factor_is_drawn_towards_one():
    # 50 came of 100 expected. Each miss is 1 or 0, so the variance is 50 / 100^2, beside 0.2^2.
    found = Correction.fit(np.ones(100), np.tile([0.0, 1], 50), np.ones(100))
    assert found.given == pytest.approx([1 - 0.5 * 0.04 / 0.045])


def test_an_unsure_line_is_drawn_in_and_keeps_its_total():
    # Half of the money is at 1 and half at e^2, so its logarithm has a variance of 1.
    expected, weights = np.exp([0, 2]), np.exp([2, 0])
    found = Correction([1], [1]).drawn_in(expected, weights, variance=1)
    assert found.given[1] / found.given[0] == pytest.approx(np.e)
    assert weights @ found.given == pytest.approx(weights @ expected)
    assert Correction([1], [1]).drawn_in(expected, weights, 0).given == pytest.approx(expected)


def test_weights_undo_a_file_that_kept_too_few_non_donors():
    given, weights = np.tile([10.0, 0], 500), np.tile([1.0, 9], 500)
    assert Correction.fit(np.ones(1000), given, weights).given == pytest.approx([1])


def test_most_of_the_excess_goes_from_a_list_chosen_by_noisy_predictions():
    random = np.random.default_rng(0)
    truth, noise = random.lognormal(-0.045, 0.3, (2, 2, 50_000))
    (past, new), given = truth * noise, 10.0 * (random.random(50_000) < truth[0] / 10)
    corrected = new * Correction.fit(past, given, np.ones(50_000)).factors(new)
    before, after = ((each - truth[1])[each > 1].sum() for each in (new, corrected))
    assert abs(after) < before / 2


@pytest.mark.parametrize("seed", range(20))
def test_it_never_changes_the_order_of_people(seed):
    random = np.random.default_rng(seed)
    expected = random.uniform(1, 1.5, 200)
    found = Correction.fit(expected, random.poisson(20 / expected**8).astype(float), np.ones(200))
    income = np.linspace(0.1, 3, 300)
    assert (np.diff(income * found.factors(income)) > 0).all()


def test_a_campaign_corrects_its_gifts_and_saves_how(tmp_path):
    layout = Layout("responded", "amount")
    past = prepared_past(tmp_path, donors(800, seed=0)[0], layout, ["region", "last gift"])
    (campaign := searched(past)[0]).save(tmp_path / "a.json")
    gift = Campaign.load(tmp_path / "a.json").predict(past.X)[1]
    assert gift.tolist() == campaign.predict(past.X)[1].tolist()
    assert not np.allclose(gift, campaign.policy.predict_amount(past.X))
