"""The pages as a director reads them, with a calculator: seeded properties of the printed text."""

import re
import shutil
from html import unescape
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
import yaml

from oddsmith.campaign import mark_sent, review_mailing, run, run_campaign
from oddsmith.campaign.tables import adding_up
from tests.support.campaigns import quick_runs
from tests.support.donors import donors

pytestmark = pytest.mark.xdist_group("pages")

KINDS = {
    "plain": {},
    "uplift": {"control": {"column": "arm", "value": "none"}, "margin": 0.9, "cost_column": "post"},
}


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("pages"), np.random.default_rng(0)
    past, prospects = donors(1500, seed=0)[0], donors(900, seed=1)[0]
    past["arm"] = np.where(past.index % 4, "letter", "none")
    past.loc[past["arm"] == "none", "amount"] *= 0.3
    past.loc[:8, "region"], past.loc[:8, "arm"] = "has cancer; call 555-0100", "to Mrs Lee"
    past.loc[past["amount"].idxmax(), "amount"] = 987_654
    past.to_csv(folder / "past.csv", index=False)
    prospects["Donor ID"] = "D" + prospects["Donor ID"]
    prospects["post"] = random.uniform(0.5, 2, len(prospects)).round(3)
    prospects.to_csv(folder / "next.csv", index=False)
    prospects[["Donor ID"]][:30].to_csv(folder / "stop.csv", index=False)
    keys = {
        "files": {
            "train": {"names": ["past.csv"], "as_of": "2020-01-02"},
            "prospects": {"names": ["next.csv"], "as_of": "2020-01-02"},
            "do_not_mail": "stop.csv",
        },
        "response_rate": "observed",
        "features": ["region", "age", "last gave", "last gift"],
        "rfm": ["last gave", "last gift"],
    }
    keys |= {"id": "Donor ID", "label": "responded", "gift": "amount", "cost": 1.37}
    for kind, own in KINDS.items():
        (folder / f"{kind}.yaml").write_text(yaml.safe_dump(keys | own | {"currency": "$"}))
        with quick_runs():
            run_campaign(folder / f"{kind}.yaml", folder / "reports" / kind)
    return folder


@pytest.fixture
def _in_a_copy(fitted, tmp_path, monkeypatch):
    shutil.copytree(fitted, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        "oddsmith.campaign.figures.draw_returns", lambda path, *_: path.write_text("<svg/>")
    )
    with quick_runs():
        yield


def number(text):
    return float(re.sub("[$,%+]", "", text.replace("\N{MINUS SIGN}", "-")) or 0)


def tables_in(page):
    """In numbers, each by its first heading and the name of its first row."""
    found = {}
    for table in re.findall(r"(?s)<table.*?</table>", page.read_text()):
        header, *rows = (
            [
                unescape(re.sub("<.*?>", "", cell))
                for cell in re.findall(r"<t[dh]\b.*?</t[dh]>", row)
            ]
            for row in table.split("</tr>")[:-1]
        )
        if header[0] != "Letter":
            cells = pd.DataFrame(rows, columns=header).set_index(header[0])
            if "Gave" in cells:
                cells[["Gave", "Expected"]] = cells["Gave"].str.extract(r"(.*) \((.*)\)")
            found[header[0] or header[1], rows[0][0]] = cells.map(number)
    return found


def said(text, pattern):
    return number(
        re.search(pattern.replace("#", r"([\u2212+]?\$?[\d,]*\d)"), " ".join(text.split()))[1]
    )


def assert_sums_hold(table):
    rows = table.rename(index={"Income, after the margin": "Income"}).T
    income, profit = rows["Income"], rows.get("Added profit", rows.get("Profit"))
    if "Added income" in rows:
        income = rows["Added income"]
        assert (rows["Income"] + rows["Without a letter"]).tolist() == income.tolist()
    assert (income - rows["Cost"]).tolist() == profit.tolist()


def assert_bridges(table, totals):
    running = table.iloc[0]
    for name, row in table[1:].iterrows():
        if name in totals:
            assert row.tolist() == running.tolist()
        else:
            running = running + row


@pytest.mark.usefixtures("_in_a_copy")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(4))
def test_each_quantity_has_one_value_and_each_table_adds_up(kind, seed, tmp_path):
    random = np.random.default_rng(seed)
    limits = [{}, {"budget": random.uniform(300, 400)}, {"quota": 300}, {}][seed]
    test = {"holdout": random.uniform(0.1, 0.3), "explore": random.uniform(0.05, 0.1) * (seed < 3)}
    plain = run_campaign(f"{kind}.yaml", **limits)
    result = run_campaign(f"{kind}.yaml", **limits, **test)
    profit = "Added profit" if kind == "uplift" else "Profit"
    shown, text, people = tables_in(result.page), result.summary(), result.mailing_list
    ours = shown["The list", "Letters"]["The list"]
    rivals, check = shown["Without the test", "Letters"], shown["Our method", "Letters"]
    for table in (ours.to_frame(), rivals, check):
        assert_sums_hold(table)

    told = result.forecast.set_index("mailing")
    assert ours["Letters"] == said(text, "Mail # of") == len(result.mail_file)
    assert ours["Cost"] == said(text, "list costs #") == round(told["cost"]["list"])
    assert ours[profit] == said(text, "profit of #") == round(told["profit"]["list"])
    assert ours[profit] == round(people["expected_profit"][people["mail"]].sum())
    assert said(text, "should (?:add|bring in) #") == ours["Cost"] + ours[profit]

    untested, everyone, rfm = rivals.loc[profit]
    assert untested == round(plain.forecast["profit"][0])
    assert rfm == round(plain.record.forecast.lists["rfm"].profit)
    assert said(text, r"# \w+ than mailing everyone") == abs(untested - everyone)
    assert said(text, r"# \w+ than RFM") == abs(untested - rfm)
    assert said(text, "The test costs #") == untested - ours[profit]

    tenths, bridge = shown["Tenth", "1"][["Letters", profit]], shown["Letters", "Without the test"]
    assert tenths[:10].sum().tolist() == tenths.iloc[10].tolist() == [870, everyone]
    assert_bridges(bridge, {"Chosen and mailed", "The list"})
    assert bridge[profit].iloc[[0, -1]].tolist() == [untested, ours[profit]]
    assert bridge["Letters"]["Held out"] == -(people["group"] == "held out").sum()

    givers = people[["id"]].sample(frac=0.2, random_state=seed)
    givers["amount"] = random.gamma(2, 10, len(givers)).round(2)
    givers.to_csv("returns.csv", index=False)
    result.mail_file[5 * (seed == 3) :].to_csv("posted.csv", index=False)
    mark_sent(result.folder, list=result.number, posted="posted.csv")
    found = review_mailing(result.folder, "returns.csv", id="id", page=tmp_path / "a.html")
    after, text = tables_in(tmp_path / "a.html"), found.summary()
    totals, steps = after["Came in", "Letters"], after["Letters", "The list"]
    assert_sums_hold(totals)
    came, forecast = totals.loc["Profit"]
    codes = after["Code", "L01"]
    assert codes[:-1].sum().tolist() == codes.iloc[-1].tolist()
    assert codes.iloc[-1][["Profit", "Forecast"]].tolist() == [came, forecast]
    assert_bridges(steps, {"Chosen and mailed", "Added profit"})
    assert steps["Profit"].iloc[[0, -1]].tolist() == [came, said(text, "added profit of #")]
    assert sum(e.profit for e in found.outcome.bridge if not e.is_total) == pytest.approx(
        found.outcome.effect.profit - found.outcome.profit
    )
    parts = said(text, "which accounts for #") + said(text, "gifts accounts for #")
    assert said(text, "miss of #") == came - forecast == parts
    if seed < 3:
        assert steps["Profit"]["Mailed to explore"] == -codes["Profit"]["EXP"]
        assert totals["Forecast"]["Response rate"] == ours["Response rate"]
        gross = said(result.summary(), "list's profit is #") if kind == "uplift" else ours[profit]
        assert forecast == gross


@pytest.mark.parametrize("seed", range(20))
def test_rounded_parts_add_up_and_none_moves_by_more_than_one(seed):
    parts = np.random.default_rng(seed).normal(0, 50, 1 + seed)
    whole = adding_up(parts, parts.sum())
    assert sum(whole) == round(parts.sum())
    assert abs(whole - parts).max() < 1


@pytest.mark.usefixtures("_in_a_copy")
def test_everyone_has_a_rank_and_reasons_that_agree_with_the_choice():
    result = run_campaign("plain.yaml", quota=200, holdout=0.2, explore=0.1)
    people = pd.read_csv(result.folder / "mailing_list.csv", keep_default_na=False)
    assert people["rank"].tolist() == list(range(1, 901))
    ranks = people.set_index("id")["rank"]
    assert ranks[result.mail_file["Donor ID"]].tolist() == result.mail_file["rank"].tolist()
    assert people["reasons"].str.contains("For: |Against: ").all()
    kinds = people["group"].mask(people["do_not_mail"], "opted out")
    kinds = kinds.mask((kinds == "") & (people["expected_profit"] > 0), "beyond")
    decided = people["reasons"].str.partition(".")[0].groupby(kinds).unique().str.join("|")
    assert decided.to_dict() == {
        "list": "Chosen: expected to repay a letter",
        "held out": "Chosen, but held out at random",
        "explore": "Not chosen, but mailed at random to explore",
        "beyond": "Not chosen: worth a letter, but beyond the budget or quota",
        "": "Not chosen: not expected to repay a letter",
        "opted out": "Held back: not to be mailed",
    }


@pytest.mark.parametrize("kind", KINDS)
def test_no_id_free_text_or_rare_value_is_on_the_page_or_in_the_campaign(fitted, kind):
    ids = pd.read_csv(fitted / "next.csv")["Donor ID"]
    page, stored = (
        (fitted / "reports" / kind / n).read_text() for n in ("mailing.html", "campaign.json")
    )
    for text in (page, stored):
        assert not re.search("|".join(["cancer", "Mrs Lee", "987,?654\\b", *ids]), text)
    assert "far above all the rest" in page


@pytest.mark.usefixtures("_in_a_copy")
def test_new_limits_score_check_and_draw_nothing_again(monkeypatch):
    for name in ("score_with_reasons", "validate"):
        monkeypatch.setattr(run, name, Mock(wraps=getattr(run, name)))

    def calls(**keys):
        run_campaign("plain.yaml", **keys)
        return run.score_with_reasons.call_count, run.validate.call_count

    assert calls(budget=200, quota=90, holdout=0.1, explore=0.01) == (0, 0)
    assert calls(cost=2) == (0, 1)
    pd.read_csv("next.csv").assign(age=30).to_csv("next.csv", index=False)
    assert calls(cost=2)[0] == 1
