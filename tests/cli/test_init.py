from pathlib import Path

import numpy as np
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


def test_a_gift_alone_must_be_named_and_options_are_kept(oddsmith, table):
    table.drop(columns="responded").to_excel("a.xlsx", index=False, sheet_name="May")
    assert "--gift" in oddsmith("init a.xlsx", code=1).stderr
    drafted = yaml.safe_load(oddsmith("init a.xlsx --gift Amount --sheet May -o -").stdout)
    assert (drafted["gift"], "label" in drafted) == ("amount", False)
    assert drafted["files"]["train"] == {"names": ["a.xlsx"], "sheet": "May"}
