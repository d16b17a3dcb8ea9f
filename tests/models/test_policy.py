import lzma

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.base import clone
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.exceptions import NotFittedError
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import oddsmith
from oddsmith import MailingPolicy
from oddsmith.errors import InputError
from oddsmith.models import search
from oddsmith.models.additive import SplineLogistic
from oddsmith.models.gifts import GammaRegression
from tests.support.donors import donors

FEATURES = ["region", "age", "last gave", "last gift"]
PAST, (NEW, INCOME) = donors(4000, seed=0)[0], donors(3000, seed=1)


def simple(**options):
    return MailingPolicy(["spline_logistic"], ["gamma"], calibrators=["as_is"], **options)


def chosen(policy):
    return pd.DataFrame(policy.search_results_).groupby("part")["candidate"].first().to_dict()


@pytest.fixture(scope="module")
def policy():
    return MailingPolicy().fit(PAST[FEATURES], PAST["amount"])


def test_from_text_dates_and_gaps_it_finds_nearly_the_true_income(policy):
    probability, gift = policy.predict_proba(NEW)[:, 1], policy.predict_amount(NEW)
    assert np.median(np.abs(probability * gift / INCOME - 1)) < 0.1
    np.testing.assert_allclose(policy.expected_profit(NEW, cost=2), probability * gift - 2)
    np.testing.assert_allclose(policy.predict_proba(NEW).sum(axis=1), 1)


def test_it_is_saved_as_plain_text_and_fits_the_same_again(policy, tmp_path):
    oddsmith.save(policy, tmp_path / "a.json")
    assert "skops" not in (tmp_path / "a.json").read_text()
    for twin in (
        oddsmith.load(tmp_path / "a.json"),
        clone(policy).fit(PAST[FEATURES], PAST["amount"]),
    ):
        assert twin.expected_profit(NEW, 2).tolist() == policy.expected_profit(NEW, 2).tolist()


def test_a_persons_prediction_does_not_depend_on_the_others(policy, monkeypatch):
    whole = policy.expected_profit(NEW, 2)
    monkeypatch.setattr("oddsmith.models.policy.CELLS_A_BLOCK", 4000)
    np.testing.assert_allclose(policy.expected_profit(NEW[::-1], 2)[::-1], whole)


def test_the_search_picks_the_best_of_each_part_and_is_not_fooled_by_a_perfect_memory():
    policy = MailingPolicy(
        {"memory": DecisionTreeClassifier(), "good": SplineLogistic(), "blind": DummyClassifier()},
        {"blind": DummyRegressor(), "good": GammaRegression(), "memory": DecisionTreeRegressor()},
        calibrators=["as_is"],
    ).fit(PAST[FEATURES], PAST["amount"])
    assert chosen(policy) == {"probability": "good (as_is)", "gift": "good"}
    good = simple().fit(PAST[FEATURES], PAST["amount"])
    np.testing.assert_allclose(policy.expected_profit(NEW, 2), good.expected_profit(NEW, 2))


def test_a_blind_models_held_out_losses_are_the_hand_worked_ones():
    amounts = np.tile([0, 0, 0, 0, 0, 0, 10, 40], 500)
    blind = MailingPolicy({"blind": DummyClassifier()}, ["mean"], calibrators=["as_is"])
    losses = blind.fit(np.zeros((4000, 1)), amounts).search_results_["held_out_loss"]
    entropy, deviance = -0.25 * np.log(0.25) - 0.75 * np.log(0.75), np.log(25**2 / (10 * 40))
    assert losses == pytest.approx([entropy, deviance], abs=0.003)


def test_a_mean_is_chosen_where_two_models_err_in_opposite_ways():
    class Fixed(DummyRegressor):
        pass

    low, high = (
        Fixed(strategy="constant", constant=10),
        DummyRegressor(strategy="constant", constant=40),
    )
    policy = MailingPolicy(["spline_logistic"], {"low": low, "high": high})
    policy.fit(np.zeros((80, 1)), np.tile([0, 0, 10, 40], 20))
    assert chosen(policy)["gift"] == "the mean of low + high"
    assert policy.predict_amount([[0]]).tolist() == [25]


@pytest.mark.parametrize(("rows", "choice"), [(80, "the mean of best + near"), (8000, "best")])
def test_a_mean_gives_way_only_to_a_lead_of_a_standard_error(rows, choice):
    class Near(DummyRegressor):
        pass

    near = Near(strategy="constant", constant=27)
    models = {"best": DummyRegressor(strategy="constant", constant=25), "near": near}
    policy = MailingPolicy(["spline_logistic"], models)
    policy.fit(np.zeros((rows, 1)), np.resize([0, 0, 10, 40], rows))
    assert chosen(policy)["gift"] == choice


def test_a_margin_is_calibrated_on_held_out_scores():
    memory = MailingPolicy({"memory": DecisionTreeClassifier()}, ["mean"], calibrators=["platt"])
    probability = memory.fit(PAST[FEATURES], PAST["amount"]).predict_proba(NEW)[:, 1]
    assert 0.1 < probability.min() < probability.max() < 0.4


def test_weights_undo_a_file_that_kept_one_non_donor_in_five():
    kept = PAST[(PAST["amount"] > 0) | (PAST.index % 5 == 0)]
    weights = np.where(kept["amount"] > 0, 1, 5)
    weighted, rescaled = (
        MailingPolicy().fit(kept[FEATURES], kept["amount"], unit * weights)
        for unit in (1, 1 / 1024)
    )
    rate = (PAST["amount"] > 0).mean()
    assert weighted.predict_proba(PAST)[:, 1].mean() == pytest.approx(rate, abs=0.01)
    np.testing.assert_allclose(rescaled.expected_profit(NEW, 2), weighted.expected_profit(NEW, 2))


def test_weights_reach_the_gift_model():
    amounts, weights = np.tile([0, 0, 10, 40], 20), np.tile([1, 1, 9, 1], 20)
    policy = simple().fit(np.zeros((80, 1)), amounts, weights)
    assert policy.predict_amount([[0]]) == pytest.approx([13])


def test_no_expected_gift_lies_outside_the_past_ones():
    policy = MailingPolicy(["spline_logistic"], ["least_squares"])
    policy.fit(np.c_[np.tile([1, 2, 1, 2], 20)], np.tile([0, 0, 10, 20], 20))
    assert policy.predict_amount([[-5], [1.5], [50]]) == pytest.approx([10, 15, 20])


def test_rows_of_weight_0_are_as_if_dropped():
    junk = PAST[:500].assign(region="Atlantis", amount=1e6)
    both, weights = pd.concat([junk, PAST]), np.repeat([0, 1], [500, 4000])
    np.testing.assert_allclose(
        simple().fit(both[FEATURES], both["amount"], weights).expected_profit(NEW, 2),
        simple().fit(PAST[FEATURES], PAST["amount"]).expected_profit(NEW, 2),
    )


def test_a_large_file_is_searched_on_a_sample_and_fitted_whole(monkeypatch):
    whole = simple().fit(PAST[FEATURES], PAST["amount"])
    monkeypatch.setattr(search, "_MOST_ROWS_A_CLASS", 1000)
    sampled = simple().fit(PAST[FEATURES], PAST["amount"])
    np.testing.assert_allclose(sampled.expected_profit(NEW, 2), whole.expected_profit(NEW, 2))
    losses = [each.search_results_["held_out_loss"][0] for each in (sampled, whole)]
    assert 0 < abs(losses[0] - losses[1]) < 0.01


def test_unknown_gifts_are_left_out_and_gifts_of_0_lower_the_mean():
    amounts, responded = np.tile([20, 20, 20, 0, np.nan, 0], 20), np.tile([1, 1, 1, 1, 1, 0], 20)
    policy = simple().fit(np.zeros((120, 1)), amounts, responded=responded)
    assert policy.predict_proba([[0]])[0, 1] == pytest.approx(5 / 6, abs=1e-3)
    assert policy.predict_amount([[0]]) == pytest.approx([15])


def test_each_segment_gets_its_mean_gift_and_not_its_usual_one():
    random, segment = np.random.default_rng(0), np.arange(8000) % 2
    tenfold = (segment == 1) & (random.random(8000) < 0.15)
    amounts = (random.random(8000) < 0.3) * random.lognormal(2.3, 0.3, 8000) * (1 + 9 * tenfold)
    X = pd.DataFrame({"segment": np.array(["a", "b"])[segment], "noise": random.normal(size=8000)})
    means = [amounts[(amounts > 0) & (segment == each)].mean() for each in (0, 1)]
    predicted = MailingPolicy().fit(X, amounts).predict_amount(X)
    assert [predicted[segment == each].mean() for each in (0, 1)] == pytest.approx(means, rel=0.04)


def test_among_479_columns_and_100_donors_the_gift_follows_the_last_gift():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.lognormal(2.5, 0.6, (2000, 479))).rename(columns={200: "LASTGIFT"})
    amounts = (X.index % 20 == 0) * X["LASTGIFT"] * random.gamma(8, 1 / 8, 2000)
    predicted = MailingPolicy().fit(X, amounts).predict_amount(X)
    assert np.median(np.abs(predicted / X["LASTGIFT"] - 1)) < 0.15


def test_a_freak_gift_hardly_moves_the_list_and_its_row_is_named(policy):
    row = PAST.index[PAST["amount"] > 0][40]
    with pytest.warns(UserWarning, match=f"amounts, row {row}: the gift of 10,000 is far above"):
        freak = MailingPolicy().fit(PAST[FEATURES], PAST["amount"].mask(PAST.index == row, 10_000))
    before, after = policy.expected_profit(NEW, 2), freak.expected_profit(NEW, 2)
    assert ((before > 0) == (after > 0)).mean() > 0.97
    assert after[after > 0].sum() == pytest.approx(before[before > 0].sum(), rel=0.1)


def test_a_frequent_small_donor_of_karlan_and_list_is_expected_to_give_as_before(shared_data):
    with lzma.open(shared_data / "campaigns/karlan_list.csv.xz") as stream:
        rows = pd.read_csv(stream)
    X = rows[["hpa", "freq", "years", "mrm2"]].replace(-999, np.nan)
    donor = X.query("freq == 116 and hpa == 15")
    policy = MailingPolicy().fit(X, rows["out_amountgive"], responded=rows["out_gavedum"])
    assert 7 < policy.predict_amount(donor).item() < 25
    assert policy.expected_profit(donor, 0.68).item() > 0


@settings(derandomize=True, deadline=None, max_examples=12)
@given(st.integers(0, 999), st.integers(10, 40), st.sampled_from([1e-3, 1, 1e6]))
def test_on_small_and_awkward_tables_predictions_stay_within_what_was_seen(seed, givers, unit):
    random, rows = np.random.default_rng(seed), givers + 10 + seed % 50
    X = pd.DataFrame(
        {
            "wide": random.standard_cauchy(rows) * unit,
            "empty": np.nan,
            "same": 1,
            "text": random.choice(["a", "b", None], rows),
            "flag": random.random(rows) < expit(seed % 7 - 3),
        }
    )
    amounts = (np.arange(rows) < givers) * random.choice([5, 10, 25], rows) * unit
    policy = MailingPolicy().fit(X, amounts)
    new = X.assign(wide=-1e9 * X["wide"], empty=3.0, text="c")
    assert ((policy.predict_proba(new) > 0) & (policy.predict_proba(new) < 1)).all()
    assert (
        (policy.predict_amount(new) >= 5 * unit) & (policy.predict_amount(new) <= 25 * unit)
    ).all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda amounts: amounts.mask(amounts.index == 7, -5), "row 7: the amount is negative"),
        (lambda amounts: amounts.mask(amounts.index == 7), "row 7: the amount is missing"),
        (lambda amounts: amounts * (amounts.index < 20), "Supply at least 10 of each"),
        (lambda amounts: amounts[1:], "X has 4,000, amounts has 3,999"),
    ],
)
def test_bad_amounts_are_refused_with_the_row_and_the_cure(change, message):
    with pytest.raises(InputError, match=message):
        MailingPolicy().fit(PAST[FEATURES], change(PAST["amount"]))


def test_bad_options_and_an_unfitted_policy_are_refused():
    with pytest.raises(InputError, match="Give a list of names"):
        MailingPolicy("boosted_trees").fit(PAST[FEATURES], PAST["amount"])
    with pytest.raises(InputError, match="cv cannot be 1"):
        MailingPolicy(cv=1).fit(PAST[FEATURES], PAST["amount"])
    with pytest.raises(NotFittedError):
        MailingPolicy().predict_amount(NEW)
