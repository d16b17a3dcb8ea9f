import json
import shutil
from dataclasses import replace

import pytest

from oddsmith.calibrators import CALIBRATORS

pytestmark = pytest.mark.xdist_group("charity")


@pytest.fixture(scope="module")
def studied(charity, tmp_path_factory):
    """The charity run, taken on through both further targets with small grids."""
    workflow, _ = charity
    folder = shutil.copytree(workflow.folder, tmp_path_factory.mktemp("further") / "run")
    workflow = replace(workflow, folder=folder, config=workflow.config | {"quick": True})
    return workflow, workflow.run("questions", "best", "docs_findings")


def test_the_report_gains_both_sections_and_says_that_the_run_was_quick(studied):
    workflow, output = studied
    page = (workflow.reports / "index.html").read_text()
    assert "rule train_svm" not in output
    assert (page.count("<h3>"), page.count("<img")) == (8, 7 + 8 + 1)
    assert page.count("This is a quick run") == 2
    assert (
        "## The best policy" in (workflow.folder / "docs/results/charity/findings.md").read_text()
    )


def test_the_sections_stay_without_being_asked_for_again(studied):
    assert "Nothing to be done" in studied[0].run()


def test_the_questions_svm_is_the_studys_and_meets_every_calibrator(studied):
    workflow, _ = studied
    methods = workflow.table("question_calibrators").query('group == "The paper\'s SVM: method"')
    assert set(methods["variant"]) == {*CALIBRATORS, "Kwok", "similarity binning"}
    study = workflow.table("evaluation").query("split == 'test'").set_index("classifier")["mse"]
    ours = methods.set_index("variant")["test_mse"]["binning"]
    assert ours == pytest.approx(study["SPLIT(1.5)"], abs=0.003)
    best = workflow.table("best_policies").query("split == 'test'").set_index("policy")["mse"]
    assert best["BINNED NAIVE BAYES"] == pytest.approx(study["BINNED NAIVE BAYES"])


def test_data_sets_that_are_absent_are_named(studied):
    workflow, output = studied
    assert "Leaving out adult" in output
    assert "letter-o could not be had" in (workflow.reports / "index.html").read_text()


def test_the_choice_is_on_file_before_the_test_rows_are_scored(studied):
    folder = studied[0].folder / "data/charity/best"
    assert json.loads((folder / "choice.json").read_text())["members"]
    assert (folder / "choice.json").stat().st_mtime < (folder / "test.parquet").stat().st_mtime
