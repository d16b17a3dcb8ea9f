"""Each related study, from a problem to its page, on tiny synthetic input."""

from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from oddsmith import plots
from oddsmith.calibrators import CALIBRATORS
from oddsmith.files.stages import read_tables
from oddsmith.pipeline.studies import RELATED, study_plan
from oddsmith.report.render import as_markdown
from oddsmith.studies.experiment.fitting import fit_learner
from oddsmith.studies.experiment.page import compose
from oddsmith.studies.experiment.runs import read_runs

ROOT = Path(__file__).parents[3]
# Published tables are joined by name, so synthetic problems borrow real names.
PROBLEMS = {
    "bella": {"vote": 2, "sonar": 2, "iris": 3},
    "leaderboard": {"vote": 2, "sonar": 2},
    "zitnik": {"vote": 2, "monks": 2},
}
TINY = {
    "tutorial": ({"split": {"fit": 100, "calibration": 100}}, {}),
    "caruana": (
        {"split": {"fit": 100, "calibration": 100}},
        {"sizes": [32, 64], "draws": 1, "least_test_rows": 100},
    ),
    "zitnik": ({"trials": 1, "rounds": 3}, {"artificial_trials": 1}),
    "leaderboard": ({}, {"sizes": [64]}),
}


def synthetic(classes, seed):
    random, labels = np.random.default_rng(seed), np.arange(400) % classes
    colour = np.where(random.random(400) < 0.3 + 0.2 * labels, "red", "blue")
    numbers = {f"x:{column}": random.normal(labels) for column in range(3)}
    return pd.DataFrame({**numbers, "x:3": pd.Categorical(colour), "label": labels})


def tiny_plan(study):
    plan = study_plan(ROOT, study, quick=True) | {"seed": 0, "quick": True}
    for part, changes in zip(("experiment", "protocol"), TINY.get(study, ({}, {})), strict=True):
        plan[part] = plan[part] | changes
    for model in plan["learners"].values():
        grid = model.get("grid", {})
        grid |= {name: [3] if name in ("trees", "rounds") else grid[name][:2] for name in grid}
    return plan


@cache
def run(study):
    plan, measured = tiny_plan(study), {}
    for seed, (name, classes) in enumerate(PROBLEMS.get(study, {"vote": 2}).items()):
        problem, experiment = synthetic(classes, seed), plan["experiment"]
        scores = [
            (learner, fit_learner(problem, experiment, model, 0))
            for learner, model in plan["learners"].items()
        ]
        runs = read_runs(problem, scores, experiment, 0)
        for kind, table in part(study, "measuring").measure(problem, runs, plan).items():
            measured[kind] = pd.concat([measured.get(kind), table.assign(problem=name)])
    folder = ROOT / "config/published" / plan.get("published", study)
    published = read_tables(map(str, folder.glob("*.csv")))
    return part(study, "summary").summarise(measured, published, plan), published, plan


def part(study, name):
    return import_module(f"oddsmith.studies.{study}.{name}")


@pytest.mark.parametrize("study", RELATED)
def test_the_page_has_verdicts_its_limits_and_every_figure(study):
    tables, published, plan = run(study)
    absent = {"sick": "offline is on"}
    page = as_markdown(compose(part(study, "document"), tables, published, plan, absent))
    with plots.style():
        figures = part(study, "figures").draw(tables, published)
    assert set(tables["verdicts"]["verdict"]) <= {"holds", "fails", "cannot tell"}
    assert "This is a quick run" in page
    assert "Left out: sick" in page
    assert page.count("![") == len(figures)
    assert all(f"({name}.png)" in page for name in figures)
    assert " nan" not in page


def test_caruana_ranks_ten_learners_that_all_beat_a_coin():
    ranking = run("caruana")[0]["ranking"].query("loss == 'brier'")
    assert len(ranking) == 10
    assert (ranking[["Platt", "isotonic"]] < 0.25).all(axis=None)


def test_bella_keeps_the_multiclass_sets_out_of_the_slides_tables():
    tables, published, _ = run("bella")
    assert list(tables["mse"]) == list(published["mse"])[1:]
    assert tables["mse"]["problem"].tolist() == ["vote", "sonar"]
    assert tables["multiclass"]["problem"].tolist() == ["iris"]


def test_the_leaderboard_ranks_every_calibrator_and_keeps_its_halves_apart():
    tables = run("leaderboard")[0]
    ranks = tables["ranks"].query("half == 'reported' and loss == 'brier' and size == 'all'")
    assert {*CALIBRATORS, "scikit-learn sigmoid", "scikit-learn isotonic"} <= set(ranks["method"])
    assert ranks["mean_rank"].mean() == pytest.approx((len(ranks) + 1) / 2)
    halves = dict(tables["losses"][["problem", "half"]].to_numpy())
    assert halves == {"vote": "development", "sonar": "reported"}
