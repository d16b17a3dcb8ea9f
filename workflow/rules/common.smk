# Paths and helpers that the rules share.

import json
from dataclasses import asdict
from pathlib import Path

from oddsmith.data.dataset import holds_outcomes
from oddsmith.models.table import GIFT_MODELS, LEARNERS, module_of
from oddsmith.pipeline.code_hash import code_hash, template_hash
from oddsmith.pipeline.problem_source import DOWNLOADS, ProblemSource
from oddsmith.pipeline.settings import study_plan
from oddsmith.studies.drish import names
from oddsmith.studies.drish.calibration import CALIBRATOR_SETTINGS
from oddsmith.studies.table import DRISH, FURTHER, RELATED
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
COLUMNS = {"numeric": f"{DATA}/numeric.parquet", "columns": f"{DATA}/columns.json"}
# What it takes to fit one of the paper's classifiers outside its stages.
PAPER = {"learners": settings.learners} | {
    name: SETTINGS[name]
    for name in (*CALIBRATOR_SETTINGS, "c_neg", "gamma", "solver", "gift_model", "heckman")
}
# A search may use any model of the two tables, which import them by name.
MODEL_CODE = sorted(map(module_of, [*LEARNERS.values(), *GIFT_MODELS.values()]))


wildcard_constraints:
    fit=r"full|fold-\d+-of-\d+",
    protocol="all|split",
    c_pos=r"\d[\d.e+-]*",
    svm=r"(all|split)-\d[\d.e+-]*",
    model="|".join([r"(all|split)-\d[\d.e+-]*", *settings.learners]),


def code(script, *modules):
    """A param that changes with the code behind a script, and with `modules` that it loads by name."""
    return code_hash(ROOT / "scripts" / f"{script}.py", *modules)


def learners(*entries):
    """The modules of the learners that these entries of a plan name."""
    return [module_of(LEARNERS[each["learner"]]) for each in entries if each["learner"] in LEARNERS]


def needs(mem_mb, minutes=20):
    """For a job that outgrows the profile's defaults. Each retry gets as much again."""
    return {
        "mem_mb": lambda wildcards, attempt: mem_mb * attempt,
        "runtime": lambda wildcards, attempt: minutes * attempt,
    }


def pick(values, *names):
    """Just the values that a job uses, so that changing another reruns nothing."""
    return {name: values[name] for name in names}


def dataset(fit):
    """The files that `Dataset.read` takes."""
    return {"people": f"{DATA}/{fit}/split.parquet", **COLUMNS}


def scaled(fit):
    """The people and their z-scored features."""
    return {"people": f"{DATA}/{fit}/split.parquet", "scaled": f"{DATA}/{fit}/scaled.parquet"}


def tables_of(study, folder=REPORTS):
    return [f"{folder}/tables/{name}.csv" for name in study.tables.split()]


def figures_of(study, *formats, folder=REPORTS):
    return expand(
        f"{folder}/figures/{{name}}.{{format}}", name=study.figures.split(), format=formats
    )


def published(name):
    """The published tables in one folder of config/published."""
    return sorted(ROOT.glob(f"config/published/{name}/*.csv")) if name else []


def joined():
    """A further study joins the report when it is asked for, and stays once it has been run."""
    asked = workflow.dag_settings.targets
    return [k for k, study in FURTHER.items() if k in asked or Path(tables_of(study)[-1]).exists()]


def stored_svm(wildcards):
    model = wildcards.model
    return {"svm": f"{DATA}/full/models/{model}.model"} if names.svm_of(model) else {}


def raw_files(wildcards):
    """The campaign's files. Only a run that needs them hears of a fallback."""
    console.announce_once(plan.notice)
    return pick(plan.paths, *PAST)


def fold_of(wildcards):
    """[k, K] for the k-th of K folds, and None for the full fit."""
    return [int(word) for word in wildcards.fit.split("-") if word.isdigit()] or None


def fixed_models():
    """The models that do not wait for the choice of C+."""
    return [*names.svm_models(settings.c_pos_all, settings.c_pos_split), *settings.learners]


def all_models():
    """The fixed models, with ALL and SPLIT at the C+ that F1 selected."""
    with checkpoints.select_c_pos.get().output.selection.open() as selection:
        selected = json.load(selection)["c_pos"]
    svms = names.svm_models([*settings.c_pos_all, selected], [*settings.c_pos_split, selected])
    return [*svms, *settings.learners]


def for_models(pattern, models=all_models):
    """An input function that fills in {model}, and {fit} from the job's wildcards."""
    return lambda wildcards: expand(pattern, model=models(), fit=wildcards.get("fit", "full"))
