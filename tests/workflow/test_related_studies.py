import pytest

from tests.release.pinned import assert_figures_kept
from tests.workflow.conftest import ROOT, Workflow

pytestmark = pytest.mark.xdist_group("tutorial")


@pytest.fixture(scope="module")
def tutorial(tmp_path_factory):
    workflow = Workflow(ROOT, tmp_path_factory.mktemp("tutorial"), "tutorial", {"offline": True})
    return workflow, workflow.run("tutorial")


def test_the_tutorial_needs_no_campaign_and_is_listed_in_the_index(tutorial):
    workflow, output = tutorial
    assert "This run uses" not in output
    assert 'href="tutorial/index.html"' in (workflow.folder / "reports/index.html").read_text()
    brier = workflow.table("losses").set_index(["learner", "method"])["brier"]
    assert brier["SVC", "Platt"] < brier["SVC", "raw"] < 0.25
    assert_figures_kept("tutorial/tables/losses.csv", workflow.table("losses"))


def test_a_study_without_any_data_says_how_to_supply_it(tutorial):
    output = tutorial[0].run("caruana", fails=True)
    assert "data_dir has no adult-train.csv" in output
    assert "Traceback" not in output
