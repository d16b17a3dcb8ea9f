from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from oddsmith.campaign.check import back_test
from oddsmith.campaign.drift import profile_of, shifted
from oddsmith.campaign.fitting import fit_campaign
from oddsmith.campaign.mailing import draw_up_list
from oddsmith.campaign.model import Campaign
from oddsmith.columns import columns_behind
from oddsmith.datasets.reading import Layout
from oddsmith.datasets.selection import as_typed, select_columns
from oddsmith.errors import InputError
from oddsmith.features.kinds import settle_recipes
from oddsmith.features.mapping import map_to_numbers
from oddsmith.features.splits import assign_parts, resplit
from oddsmith.files.conventions import Conventions
from oddsmith.files.tables import read_columns
from tests.support.donors import donors

FEATURES = ["region", "age", "last gave", "last gift"]
SETTINGS = {"id": "Donor ID", "cost": 2, "cost_column": None, "budget": None, "quota": None}


def prepared(folder, rows, **options):
    path, layout = folder / "past.csv", Layout("responded", "amount")
    donors(rows, seed=0)[0].to_csv(path, index=False)
    typed = select_columns({"train": path}, layout, FEATURES, {"train": options})
    recipes = settle_recipes({"x:": {name: {} for name in FEATURES}}, as_typed(typed, "train"))
    people = map_to_numbers(typed, recipes)
    return assign_parts(people, test_share=0.3, calibration_share=0.3, seed=0), recipes


@pytest.fixture(scope="module")
def past(tmp_path_factory):
    return prepared(tmp_path_factory.mktemp("past"), 4000)


@pytest.fixture(scope="module")
def campaign(past):
    return fit_campaign(*past, seed=0)


def listed(campaign, folder, prospects, **settings):
    prospects.drop(columns=["responded", "amount"]).to_csv(folder / "next.csv", index=False)
    settings = SETTINGS | {"files": {"prospects": {}}} | settings
    return draw_up_list(campaign, {"prospects": folder / "next.csv"}, settings)


def test_the_list_earns_nearly_the_most_possible_and_within_its_forecast(campaign, tmp_path):
    prospects, income = donors(5000, seed=1)
    ranked, forecast = listed(campaign, tmp_path, prospects)
    mail = ranked["mail"].sort_index()
    assert (income - 2)[mail].sum() > 0.97 * np.maximum(income - 2, 0).sum()
    assert (
        forecast["list"]["low"] < (prospects["amount"] - 2)[mail].sum() < forecast["list"]["high"]
    )
    assert ranked["expected_profit"].is_monotonic_decreasing
    assert forecast["shifted"] == []


def test_a_new_category_is_told(campaign, tmp_path, caplog):
    prospects = donors(20, seed=1)[0]
    prospects.loc[[3, 5], "region"] = "Nroth"
    listed(campaign, tmp_path, prospects)
    assert 'in 2 of the rows, from row 5, "region" holds a category that is new' in caplog.text


def test_a_freak_input_promises_no_more_than_the_largest_past_gift(past, campaign, tmp_path):
    prospects = donors(20, seed=1)[0]
    prospects.loc[3, "last gift"] = 1e6
    ranked, _ = listed(campaign, tmp_path, prospects)
    assert ranked["expected_gift"][3] == past[0].query("part != 'test'")["gift"].max()


def test_dates_count_back_from_each_mailing(tmp_path):
    dated = fit_campaign(*prepared(tmp_path, 600, as_of="2020-01-01"), seed=0)
    then = donors(300, seed=1)[0]
    later = then.assign(**{"last gave": pd.to_datetime(then["last gave"]) + pd.DateOffset(years=4)})
    (before, _), (after, forecast) = (
        listed(dated, tmp_path, prospects, files={"prospects": {"as_of": day}})
        for prospects, day in [(then, "2020-01-01"), (later, "2024-01-01")]
    )
    pd.testing.assert_frame_equal(before, after)
    assert forecast["shifted"] == []
    for options in ({}, {"as_of": "2024-02-30"}):
        with pytest.raises(InputError, match=r'next.csv: dates count back .* "as_of"'):
            listed(dated, tmp_path, later, files={"prospects": options})


def test_a_check_with_folds_judges_each_person_once(past, campaign):
    people = past[0]
    folds = [resplit(people, calibration_share=0.3, seed=0, fold=(k, 2)) for k in (1, 2)]
    check = back_test([(campaign, rows) for rows in (people, *folds)], cost=2, rounds=50, seed=0)
    assert check["people"] == len(people)
    assert check["everyone"] == pytest.approx((people["gift"] - 2).sum())


def test_an_indicator_is_traced_to_its_column_whatever_the_names():
    inputs = ["a = b = x", "a = b = (other)", "a = y", "c = d"]
    assert columns_behind(inputs, ["a", "a = b", "c = d"]) == ["a = b", "a", "c = d"]


def test_the_test_rows_change_nothing_in_the_campaign(past, campaign, tmp_path):
    people, recipes = past
    spoilt = people.copy()
    spoilt.loc[people["part"] == "test", ["label", "gift", "x:age"]] = [True, 1e6, 0]
    campaign.save(tmp_path / "a.json")
    fit_campaign(spoilt, recipes, seed=0).save(tmp_path / "b.json")
    assert (tmp_path / "a.json").read_bytes() == (tmp_path / "b.json").read_bytes()


def test_the_check_compares_with_mailing_everyone(past, campaign):
    check = back_test([(campaign, past[0])], cost=2, rounds=200, seed=0)
    assert check["everyone"] == pytest.approx((past[0].query("part == 'test'")["gift"] - 2).sum())
    assert check["gain"][0] == pytest.approx(check["profit"] - check["everyone"])
    assert check["gain"][1] > 0


@pytest.mark.parametrize("name", ["additive", "svm"])
def test_campaigns_of_format_1_still_give_their_output(name):
    folder = Path(__file__).with_name("format_1")
    stored = Campaign.load(folder / f"{name}.json")
    table = read_columns(folder / "synthetic.csv", [*stored.columns, name, "expected_gift"])
    np.testing.assert_allclose(
        stored.predict(stored.read(table)), [table.numbers(name), table.numbers("expected_gift")]
    )


def test_a_campaign_of_format_2_still_gives_its_output():
    folder = Path(__file__).with_name("format_2")
    stored, outputs = Campaign.load(folder / "dated.json"), ["probability", "expected_gift"]
    conventions = Conventions(as_of="2020-06-01")
    table = read_columns(folder / "synthetic.csv", [*stored.columns, *outputs], conventions)
    np.testing.assert_allclose(
        stored.predict(stored.read(table)), list(map(table.numbers, outputs))
    )


def test_drift_finds_people_who_were_never_mailed_and_ignores_small_samples():
    random = np.random.default_rng(0)
    everyone = pd.DataFrame(random.normal(size=(4000, 2)), columns=["recency", "age"])
    profile = profile_of(everyone[:2000].query("recency > -0.8"))
    assert shifted(everyone[2000:], profile) == ["recency"]
    assert shifted(everyone[2000:].assign(recency=1, age=np.nan), profile) == ["recency", "age"]
    assert shifted(everyone[2000:].query("recency > -0.8")[:15], profile) == []
