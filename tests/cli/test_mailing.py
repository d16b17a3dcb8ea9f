"""An analyst's path from a table: `mailing`, `sent` and `review`, with nothing ever lost."""

import io
import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import chdir
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from oddsmith.campaign import mark_sent, review_mailing, run_campaign
from oddsmith.campaign.folder import drafting, move_in
from oddsmith.campaign.lists import Lists
from oddsmith.errors import InputError
from oddsmith.files.stages import read_json
from tests.cli.conftest import run_line
from tests.conftest import ROOT
from tests.support.campaigns import quick_runs
from tests.support.donors import donors
from tests.support.folders import contents

pytestmark = pytest.mark.xdist_group("analyst")
forks = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")

REPORTS = Path("reports/donors")
TITLE = "<i>Spring</i>: $25 ask, 50% match, $50 cap"


def define(**keys):
    """Change the definition. None takes a key out."""
    old = yaml.safe_load(Path("donors.yaml").read_text())
    new = old | keys | {"files": old["files"] | keys.get("files", {})}
    Path("donors.yaml").write_text(yaml.safe_dump({k: v for k, v in new.items() if v is not None}))


def ids_in(path):
    return pd.read_csv(path, dtype=str)["Donor ID"]


def returns(number, givers=20):
    table = ids_in(REPORTS / f"lists/{number}/mail_file.csv")[1 : givers + 1].to_frame()
    table.assign(amount=10 + np.arange(len(table)) % 2).to_csv("returns.csv", index=False)


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    """The analyst's folder after their first run, and what that printed."""
    (folder := tmp_path_factory.mktemp("analyst") / "my campaign {a}").mkdir()
    with chdir(folder):
        braced = {"age": "age {2024}"}
        donors(1000, seed=0, dated=False)[0].rename(columns=braced).to_excel(
            "donors.xlsx", index=False
        )
        prospects = donors(500, seed=1, dated=False)[0].drop(columns=["responded", "amount"])
        prospects.loc[0, "Donor ID"] = "=1+1"
        older = prospects.assign(age=prospects["age"] + 40)
        older.rename(columns=braced).to_csv("next.csv", index=False)
        prospects[["Donor ID"]][100:200].to_csv("stop.csv", index=False)
        files = "donors.xlsx --prospects next.csv --do-not-mail stop.csv"
        run_line(f"init {files} --cost 2 --response-rate observed")
        define(budget=100, title=TITLE)
        return folder, run_line("mailing donors.yaml").stdout


@pytest.fixture(autouse=True)
def _in_a_copy(first_run, tmp_path, monkeypatch):
    shutil.copytree(first_run[0], tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    with quick_runs():
        yield


def test_the_list_keeps_the_budget_and_the_do_not_mail_list(first_run):
    ranked = pd.read_csv(REPORTS / "mailing_list.csv")
    scores = ["probability", "expected_gift", "expected_profit"]
    assert list(ranked) == ["id", *scores, "mail", "do_not_mail", "group", "reasons", "rank"]
    assert ranked["mail"].tolist() == [True] * 50 + [False] * 450
    assert ranked["do_not_mail"].sum() == ranked["do_not_mail"][50:].sum() == 100
    assert "'=1+1" in set(ranked["id"])
    assert "Mail 50 of the 500 prospects" in first_run[1]
    assert first_run[1].endswith("oddsmith sent reports/donors --list 1\n")


def test_the_page_opens_on_the_advice_and_warns_of_older_prospects():
    page = (REPORTS / "mailing.html").read_text()
    assert page.split("<h2")[1].partition(">")[2].startswith("Whom to mail")
    assert "unlike those of the past campaign in: age {2024}." in page
    assert "$25 ask, 50% match, $50 cap" in page
    assert "<i>" not in page
    assert "<b>" not in page


def test_the_saved_campaign_scores_a_file_as_the_run_did():
    scored = pd.read_csv(io.StringIO(run_line(f"apply {REPORTS}/campaign.json next.csv").stdout))
    ranked = pd.read_csv(REPORTS / "mailing_list.csv").set_index("id").loc[scored["Donor ID"]]
    columns = ["probability", "expected_gift"]
    np.testing.assert_allclose(scored[columns], ranked[columns])


def test_an_opt_out_list_with_an_older_date_is_still_obeyed():
    stop, first = Path("stop.csv"), ids_in(REPORTS / "mail_file.csv")[3]
    original = stop.read_text()
    for text, is_mailed, number in ((f"{original}{first}\n", False, 2), (original, True, 1)):
        stop.write_text(text)
        os.utime(stop, (1e9, 1e9))
        result = run_campaign("donors.yaml")
        assert (first in set(ids_in(REPORTS / "mail_file.csv"))) == is_mailed
        assert (result.number, result.is_fit_reused) == (number, True)


def test_the_fit_is_reused_only_while_the_past_stands():
    assert run_campaign("donors.yaml", budget=50, quota=9, cost=1, holdout=0.1).is_fit_reused
    past = pd.read_excel("donors.xlsx", dtype={"Donor ID": str}, engine="openpyxl")
    past.assign(amount=past["amount"] * 2).to_excel("donors.xlsx", index=False)
    assert not run_campaign("donors.yaml").is_fit_reused
    (REPORTS / "campaign.json").write_text("{}")
    assert not run_campaign("donors.yaml").is_fit_reused


def test_a_second_command_is_refused_while_one_is_at_work():
    with drafting(REPORTS):
        for line in ("mailing donors.yaml", f"sent {REPORTS}", f"review {REPORTS} stop.csv"):
            assert "Another run is writing" in run_line(line, code=1).stderr


def test_a_campaign_needs_neither_snakemake_nor_what_windows_lacks():
    program = """
import builtins, sys
real = builtins.__import__
def watched(name, scope=None, *rest, **more):
    if (scope or {}).get("__name__", "").startswith("oddsmith"):
        assert name not in ("fcntl", "resource", "pwd", "grp", "termios"), name
    return real(name, scope, *rest, **more)
builtins.__import__ = watched
from oddsmith.cli.main import app
for line in ("mailing donors.yaml --quota 9", "sent reports/donors --list 2"):
    app(line.split(), standalone_mode=False)
from oddsmith.campaign import review_mailing
unwanted = ("snakemake", "oddsmith.pipeline", "oddsmith.studies")
assert not [name for name in sys.modules if name.startswith(unwanted)]
"""
    subprocess.run([sys.executable, "-c", program], check=True)
    assert [each.number for each in Lists.read(REPORTS).sent] == [2]


def test_no_stale_workbook_stays_and_a_kept_list_never_changes():
    run_line("mailing donors.yaml --quota 9 --mail-format xlsx")
    kept = contents(REPORTS / "lists")
    run_campaign("donors.yaml", quota=8)
    assert not (REPORTS / "mail_file.xlsx").exists()
    assert "2/mail_file.xlsx" in kept
    assert kept.items() < contents(REPORTS / "lists").items()


def test_a_bad_opt_out_list_changes_nothing():
    before = contents(REPORTS)
    Path("stop.csv").write_text("Donor ID\n#N/A\n")
    assert "destroyed the id" in run_line("mailing donors.yaml", code=1).stderr
    assert contents(REPORTS) == before


def killed(work, *arguments):
    """Whether `work` died by SIGKILL in a process of its own."""
    if not (child := os.fork()):
        try:
            work(*arguments)
        finally:
            os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def fail():
    raise PermissionError("The file is open in a spreadsheet.")


def at(step, end):
    """A function that calls `end` on that call of its own, from 0."""
    calls = count()
    return lambda *_: next(calls) == step and end()


@forks
def test_a_run_that_is_killed_or_fails_at_any_step_changes_nothing():
    def run(progress):
        run_campaign("donors.yaml", quota=9, seed=1, progress=progress)

    mark_sent(REPORTS)
    before = contents(REPORTS)
    for step in count():
        if not killed(run, at(step, die)):
            break
        assert contents(REPORTS) == before
        with pytest.raises(PermissionError):
            run(at(step, fail))
        assert contents(REPORTS) == before
    assert step >= 5
    assert len(ids_in(REPORTS / "lists/2/mail_file.csv")) == 9


@forks
@pytest.mark.parametrize("end", [die, fail])
def test_a_run_that_ends_between_any_two_moves_loses_nothing(end, monkeypatch):
    run_line("mailing donors.yaml --quota 7 --mail-format xlsx")
    shutil.copytree(REPORTS, "before")

    def copying_the_draft(draft, folder, inputs):
        shutil.copytree(draft, "draft")
        move_in(draft, folder, inputs=inputs)

    monkeypatch.setattr("oddsmith.campaign.run.move_in", copying_the_draft)
    run_line("mailing donors.yaml --quota 9 --mail-format xlsx")
    before, after = contents(Path("before")), contents(REPORTS)

    def publish(folder, step):
        with drafting(folder) as draft, monkeypatch.context() as patch:
            shutil.copytree("draft", draft, dirs_exist_ok=True)
            tick = at(step, end)
            for name in ("rename", "replace"):
                patch.setattr(os, name, lambda *paths, move=os.replace: (tick(), move(*paths)))
            move_in(draft, folder)

    for step in count():
        folder = shutil.copytree("before", Path(f"try {step}"), copy_function=os.link)
        if end is fail:
            try:
                publish(folder, step)
                break
            except PermissionError:
                assert contents(folder) == before
                continue
        if not killed(publish, folder, step):
            break
        found = contents(folder)
        assert all(found[name] == before[name] for name in before if name.startswith("lists/"))
        mail = {name: found[name] for name in found if name.startswith("mail_file")}
        assert mail.items() <= before.items() or mail.items() <= after.items()
        with drafting(folder):  # as any later command does
            assert contents(folder) == (after if step else before)
    assert step > 30
    assert contents(folder) == after


def test_of_several_lists_the_review_asks_once_and_keeps_each_ones_results():
    run_campaign("donors.yaml", quota=30)
    returns(1)
    for line in (f"sent {REPORTS}", f"review {REPORTS} returns.csv"):
        asked = run_line(line, code=1).stderr
        assert "List 1 (50 letters, not marked as sent): --list 1" in asked
    first = review_mailing(REPORTS, "returns.csv", list=1)
    assert review_mailing(REPORTS, "returns.csv").outcome.profit == 210 - 100
    with pytest.raises(InputError, match="List 2 is not marked as sent"):
        review_mailing(REPORTS, "returns.csv", list=2)
    results = first.results.read_bytes()
    assert "--instead-of 1" in run_line(f"sent {REPORTS} --list 2", code=1).stderr
    run_line(f"sent {REPORTS} --list 2 --instead-of 1 --on 2025-03-04")
    second = review_mailing(REPORTS, "returns.csv")
    assert (second.number, second.day, second.outcome.profit) == (2, "2025-03-04", 210 - 60)
    assert first.results.read_bytes() == results != second.results.read_bytes()
    run_line(f"sent {REPORTS} --undo")
    assert Lists.read(REPORTS).sent == []


def test_the_last_mail_file_as_opt_outs_asks_and_gives_a_second_wave():
    mark_sent(REPORTS)
    before = contents(REPORTS)
    asked = run_line(f"mailing donors.yaml --do-not-mail {REPORTS}/mail_file.csv", code=1).stderr
    flag = f"--do-not-mail {REPORTS}/lists/1/mail_file.csv"
    assert flag in asked
    assert contents(REPORTS) == before
    run_line(f"mailing donors.yaml {flag}")
    first, second = (set(ids_in(REPORTS / f"lists/{n}/mail_file.csv")) for n in (1, 2))
    assert len(second - first - set(ids_in("stop.csv"))) == 50
    run_line(f"sent {REPORTS} --beside 1")
    assert [each.mailing for each in Lists.read(REPORTS).sent] == ["0", "0"]
    define(files={"do_not_mail": f"{REPORTS}/mail_file.csv"})
    assert "lists/2/mail_file.csv" in run_line("mailing donors.yaml", code=1).stderr
    assert run_campaign("donors.yaml", do_not_mail=REPORTS / "lists/2/mail_file.csv").number == 3


def test_each_person_counts_in_the_test_of_one_wave_only():
    define(holdout=0.4)
    run_campaign("donors.yaml")
    run_campaign("donors.yaml", do_not_mail=REPORTS / "lists/2/mail_file.csv")
    mark_sent(REPORTS, list=2)
    mark_sent(REPORTS, list=3, beside=2)
    held = [
        set(each.record.ids[each.record.drawn["group"] == "held out"])
        for each in Lists.read(REPORTS).sent
    ]
    returns(3, givers=5)
    assert held[0] < held[1]
    assert review_mailing(REPORTS, "returns.csv", list=3).outcome.effect.held_out == len(
        held[1] - held[0]
    )


def test_a_reviewed_list_feeds_the_next_fit_once():
    def rows():
        run_campaign("donors.yaml")
        return read_json(REPORTS / "fit/summary.json")["data"]["rows"]

    returns(1)
    results = review_mailing(REPORTS, "returns.csv").results
    assert rows() == 1050
    pd.read_csv(results)[::-1].to_csv("resaved.csv", index=False)
    for name in (str(results), "resaved.csv"):
        define(files={"results": [name]})
        assert rows() == 1050


def test_an_unsent_list_can_be_deleted_but_a_sent_one_is_missed():
    mark_sent(REPORTS)
    run_campaign("donors.yaml", quota=9)
    shutil.rmtree(REPORTS / "lists/2")
    returns(1)
    assert review_mailing(REPORTS, "returns.csv").number == 1
    (REPORTS / "lists/1/record/draw.parquet").write_text("damaged")
    told = run_line(f"review {REPORTS} returns.csv", code=1).stderr
    assert "is damaged" in told
    assert "cannot be redrawn" in told
    shutil.rmtree(REPORTS / "lists/1")
    assert "That list was sent" in run_line("mailing donors.yaml", code=1).stderr


def test_the_list_of_a_folder_from_the_first_release_survives_a_new_run():
    """c68ea53 wrote folder_1, from `donors`. Its page, figures and model are left out for size."""
    shutil.rmtree(REPORTS)
    old = contents(shutil.copytree(ROOT / "tests/campaign/folder_1", REPORTS))
    assert run_campaign("donors.yaml").number == 2
    assert contents(REPORTS / "lists/1") == old
    returns(1)
    found = json.loads(run_line(f"review {REPORTS} returns.csv --list 1 --json").stdout)
    told = pd.read_csv(io.BytesIO(old["tables/forecast.csv"])).iloc[0]
    assert (found["profit"], found["forecast"]) == pytest.approx(
        (210 - told["cost"], told["profit"])
    )


def test_of_several_letters_each_has_its_gain_and_one_is_planned_for():
    past = donors(3000, seed=0, dated=False)[0].rename(columns={"age": "age {2024}"})
    past["arm"] = ["None", "A", "B"] * 1000
    past["amount"] *= past["arm"].map({"None": 0.2, "A": 1, "B": 3})
    past.to_csv("arms.csv", index=False)
    define(files={"train": "arms.csv"}, control={"column": "arm", "value": "None"})
    arms = past.groupby("arm")["amount"]
    gain, error = arms.mean() - arms.mean()["None"], np.hypot(arms.sem(), arms.sem()["None"])
    income = {}
    for letter in "AB":
        result = run_campaign("donors.yaml", letter=letter)
        income[letter] = result.record.forecast.lists["everyone"].given
        found = {each.letter: each.uplift for each in result.letters}[letter]
        assert (found.value, found.high - found.value) == pytest.approx(
            (gain[letter], 1.96 * error[letter]), rel=1e-3
        )
        assert f"{gain[letter]:.2f} (" in result.page.read_text()
    line = f"decide {REPORTS}/mailing_list.csv --probability probability --gift expected_gift"
    again = pd.read_csv(io.StringIO(run_line(f"{line} --cost 2").stdout))
    np.testing.assert_allclose(again["expected_profit"], result.mailing_list["expected_profit"])
    assert income["B"] / income["A"] == pytest.approx(3, rel=0.3)
    assert 'no letter "C"' in run_line("mailing donors.yaml --letter C", code=1).stderr
