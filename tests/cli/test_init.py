from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from tests.support.donors import donors


@pytest.fixture
def table():
    return donors(400, seed=0)[0]


def test_the_outcome_is_found_and_telltales_are_left_out(oddsmith, table):
    gave = table["responded"] == "yes"
    table.assign(
        thanked=np.where(gave, "2020-02-01", ""),
        status=np.where(gave, "active", "lapsed"),
        name=[f"Person {number}" for number in table.index],
        year=2020,
        **{"Account no.": table.index * 7},
    ).to_csv("last year.csv", index=False, sep=";", decimal=",")
    warnings = oddsmith("init 'last year.csv' --cost 10").stderr
    assert [f'"{name}"' in warnings for name in ("thanked", "status", "age")] == [True, True, False]
    assert yaml.safe_load(Path("last-year.yaml").read_text()) == {
        "format_version": 1,
        "files": {"train": "last year.csv"},
        "id": "Donor ID",
        "label": "responded",
        "gift": "amount",
        "features": ["region", "age", "last gave", "last gift"],
        "cost": 10,
    }
    assert "exists already" in oddsmith("init 'last year.csv'", code=1).stderr


def test_a_first_column_of_distinct_whole_numbers_is_the_id_whatever_its_name(oddsmith, table):
    table.rename(columns={"Donor ID": "Customer"}).to_csv("a.csv", index=False)
    assert yaml.safe_load(oddsmith("init a.csv -o -").stdout)["id"] == "Customer"
    table.drop(columns="Donor ID").to_csv("a.csv", index=False)
    assert "--id" in oddsmith("init a.csv -o -").stderr


def test_a_sheet_of_notes_is_passed_over_and_digits_can_be_dates(oddsmith, table):
    with pd.ExcelWriter("a.xlsx") as book:
        pd.DataFrame({"Column": ["age"], "Means": ["years"]}).to_excel(book, sheet_name="Notes")
        days = pd.to_datetime(table["last gave"]).dt.strftime("%Y%m%d").astype(int)
        table.assign(**{"last gave": days}).to_excel(book, sheet_name="Data", index=False)
    assert '"last gave" holds dates' in oddsmith("init a.xlsx").stderr


def test_dates_ask_for_the_mailing_day_and_prospects_get_today(oddsmith, table):
    table.to_csv("a.csv", index=False)
    assert "--as-of" in oddsmith("init a.csv -o -").stderr
    assert "2020-12-31, not 1/2/20" in oddsmith("init a.csv --as-of 1/2/20", code=1).stderr
    drafted = oddsmith("init a.csv --prospects a.csv --as-of 2020-01-01 -o -").stdout
    days = [file["as_of"] for file in yaml.safe_load(drafted)["files"].values()]
    assert days == ["2020-01-01", date.today().isoformat()]


def test_a_mailing_day_without_dates_points_to_day_numbers(oddsmith, table):
    table.assign(**{"last gave": 45000 + table.index % 300}).to_csv("a.csv", index=False)
    assert "day numbers" in oddsmith("init a.csv --as-of 2025-04-01 -o -").stderr
    table.to_csv("a.csv", index=False)
    assert "day numbers" not in oddsmith("init a.csv --as-of 2025-04-01 -o -").stderr


def test_a_gift_alone_must_be_named_and_options_are_kept(oddsmith, table):
    table.drop(columns="responded").to_excel("a.xlsx", index=False, sheet_name="May")
    assert "--gift" in oddsmith("init a.xlsx", code=1).stderr
    drafted = yaml.safe_load(oddsmith("init a.xlsx --gift Amount --sheet May -o -").stdout)
    assert (drafted["gift"], "label" in drafted) == ("amount", False)
    assert drafted["files"]["train"] == {"names": ["a.xlsx"], "sheet": "May"}
