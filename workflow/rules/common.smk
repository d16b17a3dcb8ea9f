# Paths and helpers that the rules share.

import json
from dataclasses import asdict
from pathlib import Path

from oddsmith.datasets.reading import holds_outcomes
from oddsmith.pipeline.code_hash import code_hash
from oddsmith.pipeline.studies import RELATED, study_plan
from oddsmith.pipeline.supply import DOWNLOADS, Supply
from oddsmith.studies.drish import names
from oddsmith.svm.solvers import SOLVERS

DATA = f"data/{settings.dataset}"
LOGS = f"logs/{settings.dataset}"
REPORTS = f"reports/{settings.dataset}"
ENV = ROOT / "envs/oddsmith.yaml"

# A fit is one pass from the split to the decisions: on all training rows, or without one fold.
FOLDS = [f"fold-{number}-of-{settings.folds}" for number in range(1, settings.folds + 1)]
PAST = [role for role in ("train", "test", "test_labels") if role in settings.files]
SETTINGS = plan.recorded_settings
GRID = {names.penalty_text(c_pos): c_pos for c_pos in settings.c_pos_grid}


wildcard_constraints:
    fit=r"full|fold-\d+-of-\d+",
    protocol="all|split",
    c_pos=r"\d[\d.e+-]*",
    svm=r"(all|split)-\d[\d.e+-]*",
    model=r"(all|split)-\d[\d.e+-]*|naive-bayes",


def code(script, solver=False):
    """A param that changes with the library code behind a script."""
    modules = [SOLVERS[settings.solver]] if solver else []
    return code_hash(ROOT / "scripts" / f"{script}.py", *modules)


def pick(values, *names):
    """Just the values that a job uses, so that changing another reruns nothing."""
    return {name: values[name] for name in names}


def is_wanted(target, output):
    """A further study joins the report when it is asked for, and stays once it has been run."""
    return target in workflow.dag_settings.targets or Path(output).exists()


def findings_tables(wildcards):
    """The tables of the further studies that are wanted."""
    questions = is_wanted("questions", QUESTION_TABLES["question_seeds"])
    best = is_wanted("best", BEST_TABLES["best_policies"])
    return (QUESTION_TABLES if questions else {}) | (BEST_TABLES | CUP if best else {})


def findings_figures(suffix):
    """An input function for the figures that go with those tables."""

    def paths(wildcards):
        tables = findings_tables(wildcards)
        names = [name for name in QUESTION_TABLES if name in tables]
        names += ["best"] * ("best_policies" in tables)
        return [f"{REPORTS}/figures/{name}.{suffix}" for name in names]

    return paths


def raw_files(wildcards):
    """The campaign's files. Only a run that needs them hears of a fallback."""
    console.announce_once(plan.notice)
    return pick(plan.paths, *PAST)


def fold_of(wildcards):
    """[k, K] for the k-th of K folds, and None for the full fit."""
    return [int(word) for word in wildcards.fit.split("-") if word.isdigit()] or None


def fixed_models():
    """The models that do not wait for the choice of C+."""
    return [*names.svm_models(settings.c_pos_all, settings.c_pos_split), names.NAIVE_BAYES_MODEL]


def all_models():
    """The fixed models, with ALL and SPLIT at the C+ that F1 selected."""
    with checkpoints.select_c_pos.get().output.selection.open() as selection:
        selected = json.load(selection)["c_pos"]
    svms = names.svm_models([*settings.c_pos_all, selected], [*settings.c_pos_split, selected])
    return [*svms, names.NAIVE_BAYES_MODEL]


def for_models(pattern, models=all_models):
    """An input function that fills in {model}, and {fit} from the job's wildcards."""
    return lambda wildcards: expand(pattern, model=models(), fit=wildcards.get("fit", "full"))
