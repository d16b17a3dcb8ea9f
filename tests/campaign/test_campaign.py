from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from oddsmith import MailingPolicy
from oddsmith.campaign.drift import count, profile_of, shifted
from oddsmith.campaign.fit import outlier_notices, refit_campaign
from oddsmith.campaign.forecast import forecast
from oddsmith.campaign.model import Campaign, Scores, Scoring
from oddsmith.campaign.policies import Policies
from oddsmith.campaign.validation import campaign_error, score_test_rows, validate
from oddsmith.data.dataset import Layout
from oddsmith.data.splits import resplit
from oddsmith.errors import InputError
from oddsmith.saving.codec import encode
from oddsmith.saving.file import CAMPAIGN_FORMAT, read_document, write_document
from oddsmith.tables.options import ReadOptions
from oddsmith.tables.reading import read_columns
from tests.support.campaigns import drawn_up, prepared_past, searched
from tests.support.donors import donors

FEATURES = ["region", "age", "last gave", "last gift"]


def prepared(folder, rows, **options):
    layout = Layout("responded", "amount")
    return prepared_past(folder, donors(rows, seed=0)[0], layout, FEATURES, **options)


@pytest.fixture(scope="module")
def past(tmp_path_factory):
    return prepared(tmp_path_factory.mktemp("past"), 4000)


@pytest.fixture(scope="module")
def search(past):
    return searched(past)


@pytest.fixture(scope="module")
def campaign(search):
    return search[0]


def listed(campaign, folder, prospects, **settings):
    unanswered = prospects.drop(columns=["responded", "amount"])
    mailing = drawn_up(campaign, folder, unanswered, id="Donor ID", **settings)
    return mailing.ranked, mailing.record.forecast


def test_the_list_earns_nearly_the_most_possible_and_within_its_forecast(campaign, tmp_path):
    prospects, income = donors(5000, seed=1)
    ranked, forecast = listed(campaign, tmp_path, prospects)
    mail = ranked["mail"].sort_index()
    assert (income - 2)[mail].sum() > 0.97 * np.maximum(income - 2, 0).sum()
    told = forecast.lists["list"]
    assert told.profit_low < (prospects["amount"] - 2)[mail].sum() < told.profit_high
    assert ranked["expected_profit"].is_monotonic_decreasing
    assert forecast.drift == ""


def test_nobody_on_the_do_not_mail_list_is_mailed_or_takes_a_place(campaign, tmp_path):
    prospects = donors(200, seed=1)[0]
    best = listed(campaign, tmp_path, prospects, quota=6)[0]["id"][:6].tolist()
    (tmp_path / "stop.csv").write_text("\n".join(["Donor ID", *best[:3]]))
    ranked, _ = listed(campaign, tmp_path, prospects, quota=3, stop=tmp_path / "stop.csv")
    assert ranked["id"][ranked["mail"]].tolist() == best[3:]


def test_a_new_category_is_told(campaign, tmp_path, caplog):
    prospects = donors(20, seed=1)[0]
    prospects.loc[[3, 5], "region"] = "Nroth"
    listed(campaign, tmp_path, prospects)
    assert 'in 2 of the rows, from row 5, "region" holds a category that is new' in caplog.text


def test_a_freak_input_promises_no_more_than_the_largest_past_gift(past, campaign, tmp_path):
    prospects = donors(20, seed=1)[0]
    prospects.loc[3, "last gift"] = 1e6
    ranked, _ = listed(campaign, tmp_path, prospects)
    assert ranked["expected_gift"][3] <= past.training.people["gift"].max()


def test_dates_count_back_from_each_mailing(tmp_path):
    dated = searched(prepared(tmp_path, 600, as_of="2020-01-01"))[0]
    then = donors(300, seed=1)[0]
    later = then.assign(**{"last gave": pd.to_datetime(then["last gave"]) + pd.DateOffset(years=4)})
    (before, _), (after, forecast) = (
        listed(dated, tmp_path, prospects, as_of=day)
        for prospects, day in [(then, "2020-01-01"), (later, "2024-01-01")]
    )
    pd.testing.assert_frame_equal(before, after)
    assert forecast.drift == ""
    for options in ({}, {"as_of": "2024-02-30"}):
        with pytest.raises(InputError, match=r'next.csv: dates count back .* "as_of"'):
            listed(dated, tmp_path, later, **options)


def test_a_check_with_folds_judges_each_person_once(past, search):
    folds = [resplit(past.people, calibration_share=0.3, seed=0, fold=(k, 2)) for k in (1, 2)]
    rows = [score_test_rows(search[0], each) for each in (past, *map(past.subset, folds))]
    check = validate(pd.concat(rows, ignore_index=True), cost=2, rounds=50, seed=0)
    assert check.people == len(past.people)
    assert check.earnings.lists["everyone"].profit == pytest.approx((past.people["gift"] - 2).sum())


def test_the_test_rows_change_nothing_in_the_search(past, campaign, tmp_path):
    people, X, is_test = past.people.copy(), past.X.copy(), past.people["part"] == "test"
    people.loc[is_test, ["label", "gift"]], X.loc[is_test, "age"] = [True, 1e6], 0
    campaign.save(tmp_path / "a.json")
    searched(replace(past, people=people, X=X))[0].save(tmp_path / "b.json")
    assert (tmp_path / "a.json").read_bytes() == (tmp_path / "b.json").read_bytes()


def test_the_test_rows_change_nothing_in_the_rfm_cells_that_are_judged_on_them(past, campaign):
    is_test, rfm = past.people["part"] == "test", ["last gave", "last gift"]
    other = past.people.assign(
        gift=past.people["gift"].mask(is_test, 500), label=past.people["label"] | is_test
    )
    before, after = (
        score_test_rows(campaign, each, rfm) for each in (past, replace(past, people=other))
    )
    assert before["rfm"].nunique() > 9
    assert after["rfm"].tolist() == before["rfm"].tolist()
    assert (after["income"] == 500).all()


def test_the_list_comes_from_the_choice_refitted_on_every_row(past, search):
    is_test = past.people["part"] == "test"
    people = past.people.assign(gift=past.people["gift"] * np.where(is_test, 2, 1))
    refitted, _ = refit_campaign(replace(past, people=people), Policies(0), search[1])
    growth = refitted.predict(past.X)[1].mean() / search[0].predict(past.X)[1].mean()
    assert growth == pytest.approx(1.3, abs=0.06)
    assert sum(refitted.profile["age"].counts) == len(people)


def test_the_check_compares_with_mailing_everyone(past, search):
    check = validate(score_test_rows(search[0], past), cost=2, rounds=200, seed=0).earnings
    net = past.test.people["gift"] - 2
    ours, everyone = check.lists["list"], check.lists["everyone"]
    assert everyone.profit == pytest.approx(net.sum())
    is_chosen = search[0].score(past.test.X).income > 2
    assert ours.profit == pytest.approx(net[is_chosen].sum())
    assert check.leads["everyone"].value == pytest.approx(ours.profit - everyone.profit)
    assert check.leads["everyone"].low > 0
    assert check.curves["list"].profit[-1] == pytest.approx(net.sum())


def test_a_freak_gift_is_named_by_file_and_row_and_leaves_the_forecast_alone(past, campaign):
    person = past.training.people.query("gift > 0").iloc[5]
    gifts = past.people["gift"].mask(past.people["row"] == person["row"], 10_000)
    changed = replace(past, people=past.people.assign(gift=gifts))
    freak, _ = searched(changed)
    assert (
        f"past.csv, row {person['row']}: the gift of 10,000 is far above"
        in outlier_notices(changed)[0]
    )
    assert freak.relative_error == pytest.approx(campaign.relative_error, rel=0.1)
    assert freak.gift_spread == pytest.approx(campaign.gift_spread, rel=0.1)


def test_the_forecasts_range_is_the_hand_worked_one(campaign):
    known = replace(campaign, gift_spread=1.5, relative_error=0.1)
    *scores, cost = (np.full(101, value) for value in (0.2, 10.0, 0.0, 1.0))
    told = forecast(known, Scores(*scores), cost, np.arange(101) < 100)
    half_width = 1.959964 * np.sqrt(100 * (0.2 * 1.5 * 100 - 4) + 20**2)
    totals = [getattr(told, key) for key in ("letters", "responses", "cost", "profit")]
    assert totals == pytest.approx([100, 20, 100, 100])
    assert (told.profit_low, told.profit_high) == pytest.approx(
        (100 - half_width, 100 + half_width)
    )
    # If whole mailings may halve or double, an income of 200 may lose 100 or gain 200.
    varying = replace(known, campaign_error=np.log(2))
    told = forecast(varying, Scores(*scores), cost, np.arange(101) < 100)
    ends = 100 - np.hypot(half_width, 100), 100 + np.hypot(half_width, 200)
    assert (told.profit_low, told.profit_high) == pytest.approx(ends)


def test_a_steady_bias_widens_the_range_as_scatter_does():
    # Student's 97.5% point is 2.776 at four degrees: two backtests and two assumed misses of 0.2.
    worked = 2.776445 * np.sqrt((2 * 0.3**2 + 2 * 0.2**2) / 4)
    for misses in ([0.3, 0.3], [0.3, -0.3]):
        assert campaign_error(list(np.exp(misses))) == pytest.approx(worked)


def test_with_one_past_mailing_the_range_still_allows_for_campaigns_that_differ(past):
    campaign, backtests = refit_campaign(past, Policies(0), None)
    assert not backtests
    # Student's 97.5% point is 4.303 at the two degrees of the assumed misses.
    assert campaign.campaign_error == pytest.approx(4.302653 * 0.2)


@pytest.mark.parametrize("name", ["additive", "svm"])
def test_campaigns_of_format_1_still_give_their_output(name, tmp_path):
    folder = Path(__file__).with_name("format_1")
    Campaign.load(folder / f"{name}.json").save(tmp_path / "migrated.json")
    stored = Campaign.load(tmp_path / "migrated.json")
    table = read_columns(folder / "synthetic.csv", [*stored.needs, name, "expected_gift"])
    np.testing.assert_allclose(
        Scoring(stored).predict(table), [table.numbers(name), table.numbers("expected_gift")]
    )


@pytest.mark.parametrize("version", [2, 3])
def test_campaigns_of_later_formats_still_give_their_output(version):
    folder = Path(__file__).with_name(f"format_{version}")
    stored, outputs = Campaign.load(folder / "dated.json"), ["probability", "expected_gift"]
    read_options = ReadOptions(as_of="2020-06-01")
    table = read_columns(folder / "synthetic.csv", [*stored.needs, *outputs], read_options)
    np.testing.assert_allclose(Scoring(stored).predict(table), list(map(table.numbers, outputs)))


def test_a_saved_campaign_is_plain_text(campaign, tmp_path):
    campaign.save(tmp_path / "a.json")
    text = (tmp_path / "a.json").read_text()
    assert '"format_version": 3' in text
    assert "skops" not in text
    assert "sklearn" not in text


def test_a_campaign_of_one_of_scikit_learns_models_works_with_a_warning(past, tmp_path, caplog):
    policy = MailingPolicy({"tree": DecisionTreeClassifier(max_depth=2)}, ["mean"], cv=2)
    campaign = Campaign.around(policy.fit(past.X, past.people["gift"]), past)
    campaign.save(tmp_path / "a.json")
    assert "another version of it may not open it" in caplog.text
    np.testing.assert_allclose(
        Campaign.load(tmp_path / "a.json").predict(past.X), campaign.predict(past.X)
    )


@pytest.mark.parametrize(
    "lose",
    [
        lambda parts: parts.pop("profile"),
        lambda parts: parts["columns"].pop(),
        lambda parts: next(iter(parts["profile"].values())).pop("counts"),
        lambda parts: parts.update(policy=None),
    ],
)
def test_a_campaign_that_lacks_a_part_is_refused(campaign, tmp_path, lose):
    campaign.save(tmp_path / "a.json")
    parts = read_document(tmp_path / "a.json", CAMPAIGN_FORMAT)["model"]
    lose(parts)
    write_document(encode(parts), tmp_path / "a.json", CAMPAIGN_FORMAT)
    with pytest.raises(InputError, match="A part is missing or malformed"):
        Campaign.load(tmp_path / "a.json")


def moved(X, profile):
    return shifted(count(X, profile), profile)


def test_drift_finds_a_shift_among_categories():
    def regions(north, south):
        return pd.DataFrame({"region": pd.Categorical(["N"] * north + ["S"] * south)})

    profile = profile_of(regions(500, 500))
    assert (moved(regions(90, 10), profile), moved(regions(55, 45), profile)) == (
        ["region"],
        [],
    )


def test_drift_finds_people_who_were_never_mailed_and_ignores_small_samples():
    random = np.random.default_rng(0)
    everyone = pd.DataFrame(random.normal(size=(4000, 2)), columns=["recency", "age"])
    profile = profile_of(everyone[:2000].query("recency > -0.8"))
    assert moved(everyone[2000:], profile) == ["recency"]
    assert moved(everyone[2000:].assign(recency=1, age=np.nan), profile) == ["recency", "age"]
    assert moved(everyone[2000:].query("recency > -0.8")[:15], profile) == []
