"""Drivers and reasons, against people whose giving follows a known rule."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from oddsmith.campaign.correction import Correction
from oddsmith.campaign.explain import Driver, Point, contributions, find_drivers, score_with_reasons
from oddsmith.campaign.uplift import Unmailed
from oddsmith.campaign.wording import Wording, driver_text
from oddsmith.data.columns import Column, Recipe
from oddsmith.data.dataset import Layout
from tests.support.campaigns import prepared_past, searched


def income(days, gift):
    return np.where(np.isnan(days), 0.1, 0.6 - days / 2000) * gift


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    """The last gift is the average one, give or take. Nine people live on an island."""
    random, rows = np.random.default_rng(0), 5000
    days, gift = random.integers(1, 1000, rows).astype(float), random.uniform(10, 40, rows).round()
    days[:500] = np.nan
    table = pd.DataFrame({"days_since_last_letter": days, "average_gift": gift})
    table["last_gift"] = (gift * random.uniform(0.95, 1.05, rows)).round()
    table["letters"] = np.where(np.isnan(days), 0, 1)
    table["region"] = ["island"] * 9 + list(random.choice(["north", "south"], rows - 9))
    features, gave = list(table), random.random(rows) < income(days, 1)
    table["amount"] = gave * gift * np.where(table["region"] == "north", 1.25, 0.8)
    table["amount"] *= random.gamma(20, 1 / 20, rows)
    past = prepared_past(tmp_path_factory.mktemp("past"), table, Layout(None, "amount"), features)
    campaign = searched(past)[0]
    return campaign, past.X, find_drivers(campaign, past.X, seed=0)


def test_the_curves_are_the_true_ones_and_columns_that_move_together_are_one_driver(fitted):
    _, _, drivers = fitted
    found = {each.column: each for each in drivers}
    gift = found.get("average_gift") or found["last_gift"]
    assert {gift.column, *gift.companions} == {"average_gift", "last_gift"}
    first, last = gift.curve[0], gift.curve[-1]
    assert last.uplift / first.uplift == pytest.approx(last.value / first.value, rel=0.15)
    recency = found["days_since_last_letter"]
    for point in [*recency.curve[::6], *recency.levels]:
        truth = income(np.float64(point.value), 23.5)
        assert point.low < point.uplift < point.high
        assert point.uplift == pytest.approx(truth, rel=0.3)
    assert [each.value for each in recency.levels] == [None]
    north, south = found["region"].levels
    assert north.uplift / south.uplift == pytest.approx(1.25 / 0.8, rel=0.15)
    assert sum(each.share for each in drivers) == pytest.approx(1)


@pytest.mark.parametrize("slope", [0, 0.4, 1.5])
def test_contributions_add_up_to_the_uplift_less_one_constant(fitted, slope):
    campaign, X, _ = fitted
    unmailed = Unmailed(intercept=1, slope=slope, relative_error=0)
    campaign = replace(campaign, unmailed=unmailed, correction=Correction([1, 4], [1.3, 3.5]))
    scores, effects = contributions(campaign, X[400:700])
    assert np.ptp(scores.uplift - effects.sum(axis=1)) < 1e-6
    np.testing.assert_array_equal(scores, campaign.score(X[400:700]))


def test_blocks_on_several_threads_give_what_one_block_does(fitted, monkeypatch):
    campaign, X, drivers = fitted
    whole = score_with_reasons(campaign, X[:500], drivers, "$")
    monkeypatch.setattr("oddsmith.models.policy._MOST_ROWS_A_BLOCK", 70)
    monkeypatch.setattr("oddsmith.threads.thread_count", lambda: 3)
    in_blocks = score_with_reasons(campaign, X[:500], drivers, "$")
    pd.testing.assert_frame_equal(in_blocks, whole, check_exact=True)


def test_reasons_give_each_fact_once_on_its_true_side(fitted):
    campaign, X, drivers = fitted
    people = X[:2].assign(days_since_last_letter=[1, np.nan], letters=[1, 0])
    people["average_gift"] = people["last_gift"] = [12.0, 38.0]
    people["region"] = pd.Categorical(["south", "north"], dtype=X["region"].dtype)
    found = score_with_reasons(campaign, people, drivers, "$")
    assert found["for"][0] == "last mailed 1 day ago"
    assert found["against"][1] == "never mailed"
    assert [found["against"][0].count("$12"), found["for"][1].count("$38")] == [1, 1]
    assert found["for"][1].endswith("; region is north")


def wording(name, **recipe):
    return Wording(Column(name, name, [], Recipe(**recipe)), "$")


@pytest.mark.parametrize(
    ("name", "recipe", "value", "fact"),
    [
        ("percent_answered", {}, np.nan, "never mailed"),
        ("percent_answered", {}, 33.3, "answers 33% of letters"),
        ("days_since_last_gift", {}, 1.0, "last gave 1 day ago"),
        ("gifts", {}, 1200.0, "has made 1,200 gifts"),
        ("given_in_365_days", {}, 0.0, "no gift in a year"),
        ("average_gift", {}, 12.5, "gives $12.50 on average"),
        ("yearofbirth", {}, 1939.0, "yearofbirth is 1939, below the usual 1950"),
        ("wealth", {}, 2000.0, "wealth is 2,000, above the usual 1,950"),
        ("age", {}, np.nan, "age: not known"),
        ("gave", {"date": "any", "relative": True}, 1.2, "gave: 1 month before the mailing"),
        ("zip", {"categories": ["a"]}, "021…", "zip is a rare one that starts with 021"),
    ],
)
def test_a_fact_has_its_unit(name, recipe, value, fact):
    assert wording(name, **recipe).fact(value, usual=1950) == fact


@pytest.mark.parametrize(
    ("worths", "told"),
    [
        ((3, 2, 1), "falls from $3.00 at 1 day to $1.00 at 3 days"),
        ((1, 3, 2), "rises from $1.00 at 1 day to $3.00 at 2 days, then falls to $2.00 at 3 days"),
        ((1, 1.01, 1), "stays near $1.00 from 1 day to 3 days"),
    ],
)
def test_a_driver_is_told_with_its_direction(worths, told):
    name = "days_since_last_letter"
    *curve, gap = (
        Point(value=value, uplift=worth, low=0, high=9)
        for value, worth in zip([1, 2, 3, None], [*worths, 4], strict=True)
    )
    driver = Driver(column=name, companions=[], share=0.3, curve=curve, levels=[gap])
    assert driver_text(driver, {name: wording(name)}) == (
        f"Time since the last letter (30%): a letter's worth {told}, "
        'and is $4.00 for "never mailed".'
    )
