import json
from pathlib import Path

import pandas as pd
import pytest

PEOPLE = "id,p,gift,postage\n007,0.02,$50,0.68\n7,10%,$5,0.68\nc,0.5,$10,2\nd,0.5,$4,0.5\n"
DECIDE = "decide people.csv --probability p --amount gift -o list.csv --json"


@pytest.fixture(autouse=True)
def _people(tmp_path):
    (tmp_path / "people.csv").write_text(PEOPLE)
    (tmp_path / "stop.csv").write_text("ID\nC\n7\n")


@pytest.mark.parametrize(
    ("options", "mailed", "profit"),
    [
        ("--cost 0.68", ["007", "c", "d"], 0.32 + 4.32 + 1.32),
        ("--cost 0.68 --top 1", ["c"], 4.32),
        ("--cost 0.68 --budget 1.36", ["c", "d"], 4.32 + 1.32),
        ("--cost postage --budget 2", ["007", "d"], 0.32 + 1.5),
        ("--cost 0.68 --do-not-mail stop.csv", ["007", "d"], 0.32 + 1.32),
        ("--cost 9", [], 0),
    ],
)
def test_hand_worked_lists(oddsmith, options, mailed, profit):
    facts = json.loads(oddsmith(f"{DECIDE} {options}").stdout)
    written = pd.read_csv("list.csv", dtype={"id": str})
    assert written["id"][written["mail"]].tolist() == mailed
    assert written["p"].tolist() == ["0.02", "10%", "0.5", "0.5"]
    assert facts["expected_profit"] == pytest.approx(profit)


def test_an_id_that_lost_its_zeros_is_not_mailed_by_accident(oddsmith):
    Path("people.csv").write_text(PEOPLE.replace("\n7,", "\nb,"))
    refusal = oddsmith(f"{DECIDE} --cost 1 --do-not-mail stop.csv", code=1).stderr
    assert '"007", which stop.csv has with other leading zeros' in refusal


@pytest.mark.parametrize("cost", ["0,68", "-1", "nan"])
def test_a_bad_cost_is_refused(oddsmith, cost):
    assert "--cost cannot be" in oddsmith(f"{DECIDE} --cost {cost}", code=1).stderr
