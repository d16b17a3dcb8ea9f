"""The default policy: what its blend learns, what it stores, and how it explains itself."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

import oddsmith
from oddsmith import MailingPolicy
from oddsmith.data.dataset import Layout
from oddsmith.data.splits import stratified_folds
from oddsmith.errors import InputError
from oddsmith.models import boosting
from oddsmith.models.blend import BoostedAdditive
from tests.support.campaigns import prepared_past, searched


def mailing(rows, seed):
    """Log-odds of sin(2 wave) + [north] - 1.5, and a mean gift that is the last one."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "wave": random.uniform(-2, 2, rows),
            "region": random.choice(["north", "south"], rows),
            "last": random.lognormal(2.5, 0.5, rows),
            "noise": np.where(random.random(rows) < 0.1, np.nan, random.normal(size=rows)),
        }
    )
    gave = random.random(rows) < expit(np.sin(2 * X["wave"]) + (X["region"] == "north") - 1.5)
    return X, gave * X["last"] * random.gamma(4, 0.25, rows)


X, AMOUNTS = mailing(5000, seed=0)


@pytest.fixture(scope="module")
def policy():
    return MailingPolicy().fit(X, AMOUNTS)


def test_the_bands_hold_the_true_curves(policy):
    wave = policy.curves().query("column == 'wave'")
    last = policy.curves("gift").query("column == 'last'")
    for curve, truth in ((wave, np.sin(2 * wave["number"])), (last, np.log(last["number"]) - 2.5)):
        assert truth.between(curve["low"], curve["high"]).mean() > 0.85
        assert (curve["high"] - curve["low"]).median() < 0.55
    regions = policy.curves().query("column == 'region'").set_index("category")["effect"]
    assert regions["north"] - regions["south"] == pytest.approx(1, abs=0.15)


def test_contributions_add_up_to_the_prediction_and_find_the_true_terms(policy, monkeypatch):
    monkeypatch.setattr("oddsmith.models.policy._MOST_ROWS_A_BLOCK", 200)
    new = mailing(500, seed=1)[0].query("5 < last < 30")
    probability, gift = policy.predict_proba(new)[:, 1], policy.predict_amount(new)
    totals = {"probability": logit(probability), "gift": np.log(gift)}
    for to, total in (totals | {"income": np.log(probability * gift)}).items():
        assert np.ptp(policy.contributions(new, to).sum(axis=1) - total) < 1e-9
    found = policy.contributions(new, "probability")
    assert found.index.equals(new.index)
    assert (found["wave"] - np.sin(2 * new["wave"])).abs().mean() < 0.12
    assert found["noise"].abs().mean() < 0.05


def test_path_contributions_are_lightgbms_shapley_values_where_the_two_must_agree():
    matrix = X[["wave", "last", "noise"]].to_numpy()
    stumps = {"num_leaves": 2, "verbose": -1, "num_threads": 1}
    trees = lightgbm.train(stumps, lightgbm.Dataset(matrix, AMOUNTS), 30)
    sums, columns, credits = boosting.follow_paths([trees.model_to_string().split("\n")], matrix)
    np.testing.assert_array_equal(sums, [trees.predict(matrix)])
    shapley = trees.predict(matrix, pred_contrib=True)[:, :-1]
    np.testing.assert_allclose(credits, shapley[:, columns], atol=1e-9)
    assert not np.delete(shapley, columns, axis=1).any()


@pytest.mark.parametrize(("interacts", "low", "high"), [(False, 0, 0.4), (True, 0.85, 1)])
def test_the_trees_get_their_share_where_columns_interact(interacts, low, high):
    random = np.random.default_rng(0)
    a, b = random.normal(size=(2, 3000))
    y = random.random(3000) < expit(2 * a * (b > 0) if interacts else a + b)
    assert low < BoostedAdditive().fit(np.c_[a, b], y).blend_.shares[-1] < high


def test_rows_without_weight_are_held_out_in_their_places_and_move_no_other():
    weights = (np.arange(len(X)) % 5 > 0) * 1.0
    padded = MailingPolicy().fit(X, AMOUNTS, weights)
    plain = MailingPolicy().fit(X[weights > 0], AMOUNTS[weights > 0])
    probability, gift = padded.held_out()
    np.testing.assert_allclose([probability[weights > 0], gift[weights > 0]], plain.held_out())
    assert np.corrcoef(probability[::5], padded.predict_proba(X[::5])[:, 1])[0, 1] > 0.9


def test_held_out_predictions_have_the_loss_of_new_people_and_are_not_saved(policy, tmp_path):
    probability, gift = policy.held_out()
    loss = -np.log(np.where(AMOUNTS > 0, probability, 1 - probability)).mean()
    seen = -np.log(policy.predict_proba(X)[X.index, (AMOUNTS > 0) * 1]).mean()
    assert loss == pytest.approx(policy.search_results_["held_out_loss"][0])
    assert seen + 0.003 < loss < seen + 0.03
    assert np.median(np.abs(gift / X["last"] - 1)) < 0.06
    oddsmith.save(policy, tmp_path / "a.json")
    loaded = oddsmith.load(tmp_path / "a.json")
    pd.testing.assert_frame_equal(loaded.contributions(X[:9]), policy.contributions(X[:9]))
    with pytest.raises(InputError, match="keeps nothing about its training rows"):
        loaded.held_out()


@pytest.mark.parametrize("classifiers", [None, ["boosted_trees"]])
def test_a_person_who_always_answers_alike_cannot_be_recognised_across_folds(classifiers):
    random, people = np.random.default_rng(0), np.repeat(np.arange(120), 12)
    traits, gifts = random.normal(size=(120, 3))[people], (np.arange(120) % 2 * 10.0)[people]
    policy = MailingPolicy(classifiers, classifiers and ["mean"], cv=2)
    assert policy.fit(traits, gifts, people=people).search_results_["held_out_loss"][0] > 0.66


def test_folds_by_person_share_out_those_who_ever_answered():
    people = np.repeat(np.arange(90), 3)
    folds = stratified_folds(np.arange(270) % 30 == 0, 3, 0, people).reshape(90, 3)
    assert (folds == folds[:, :1]).all()
    assert np.bincount(folds[::10, 0]).tolist() == [3, 3, 3]


def postcodes():
    """One postcode holds a fifth of the responders, and those from 7 answer more than the rest."""
    random, rows = np.random.default_rng(0), 6000
    codes = np.where(np.arange(rows) < 150, 2139, random.integers(10_000, 99_999, rows))
    gave = random.random(rows) < np.select([codes == 2139, codes // 10_000 == 7], [0.7, 0.2], 0.05)
    notes = np.where(np.arange(rows) % 700 == 0, "has cancer; call 555-0100", "")
    return pd.DataFrame({"ZIP": [f"{each:05}" for each in codes], "Notes": notes, "gift": gave * 9})


def test_a_policy_uses_postcodes_and_their_prefixes_and_stores_no_rare_value(tmp_path):
    past = postcodes()
    policy = MailingPolicy().fit(past[["ZIP", "Notes"]], past["gift"])
    new = pd.DataFrame({"ZIP": ["02139", "70000", "30000"], "Notes": ""})
    assert policy.predict_proba(new)[:, 1] == pytest.approx([0.7, 0.2, 0.05], rel=0.25)
    assert "7…" in set(policy.curves()["category"])
    oddsmith.save(policy, tmp_path / "a.json")
    text = (tmp_path / "a.json").read_text()
    assert "cancer" not in text
    assert f'"{past["ZIP"].iloc[-1]}"' not in text


def test_so_does_a_campaign(tmp_path):
    past = prepared_past(tmp_path, postcodes(), Layout(None, "gift"), ["ZIP", "Notes"])
    campaign, _ = searched(past)
    probability, codes = campaign.predict(past.X)[0], postcodes()["ZIP"]
    assert probability[codes == "02139"].mean() == pytest.approx(0.7, abs=0.12)
    assert probability[codes.str[0] == "7"].mean() == pytest.approx(0.2, abs=0.05)
    campaign.save(tmp_path / "a.json")
    assert "cancer" not in (tmp_path / "a.json").read_text()


@pytest.mark.parametrize("classifiers", [None, ["additive"]])
def test_one_persons_many_rows_do_not_make_a_category(classifiers, tmp_path):
    table = X[:600].assign(region=np.where(X.index[:600] < 12, "Mrs Ann Lee", "north"))
    policy = MailingPolicy(classifiers, classifiers and ["additive"], cv=2)
    policy.fit(table, AMOUNTS[:600], people=np.maximum(table.index, 11))
    oddsmith.save(policy, tmp_path / "a.json")
    assert "Ann Lee" not in (tmp_path / "a.json").read_text()


def test_a_missing_id_is_refused_with_its_row():
    with pytest.raises(InputError, match="people, row 3: the id is missing"):
        MailingPolicy().fit(X, AMOUNTS, people=X["wave"].mask(X.index == 3))
