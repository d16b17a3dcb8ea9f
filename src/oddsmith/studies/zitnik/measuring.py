"""Plain and bootstrapped calibration of the same classifier."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from oddsmith import metrics
from oddsmith.arrays import Floats
from oddsmith.calibrators import Binning, BootBinning, BootIsotonic, Isotonic, SimpleNormalisation
from oddsmith.studies.experiment.measures import calibrated
from oddsmith.studies.experiment.runs import Run
from oddsmith.wrappers import bootstrap


def measure(
    problem: pd.DataFrame, runs: Iterable[Run], plan: Mapping[str, Any]
) -> dict[str, pd.DataFrame]:
    """CalBin and MSE on each run's test rows."""
    records = []
    for run in runs:
        labels = run.trial.labels[run.trial.test]
        for method, p in _methods(run).items():
            scores = {"cal_bin": metrics.cal_bin(labels, p), "mse": metrics.brier(labels, p)}
            records.append(run.record(method=method, **scores))
    return {"losses": pd.DataFrame(records)}


def refitted(run: Run, method: bootstrap.Boot) -> Floats:
    """What `CalibratedClassifier` would give the test rows, from the rounds' stored scores."""
    trial = run.trial
    record = np.full((len(trial.rows), len(trial.rounds)), np.nan)
    for number, drawn in enumerate(trial.rounds):
        scores, left_out = run.only(f"round {number}"), trial.out_of_bag(drawn)
        record[:, number] = calibrated(
            bootstrap.round_method(method), scores, trial.labels, left_out
        )
        record[drawn, number] = np.nan
    steps = bootstrap.merged_steps(record[trial.training], np.ones(trial.training.stop), method)
    return bootstrap.summarise(record[trial.test], *steps, method.confidence).value


def _methods(run: Run) -> dict[str, Floats]:
    trial, base = run.trial, run.only("training")
    if run.gives == "margin":
        base = calibrated(SimpleNormalisation(), base, trial.labels, trial.training)
    binning, isotonic = (
        BootBinning(rounds=len(trial.rounds)),
        BootIsotonic(rounds=len(trial.rounds)),
    )
    on_one_split = {
        "Binn": Binning(),
        "IR": Isotonic(form="step"),
        "fixed B-Binn": binning,
        "fixed B-IR": isotonic,
    }
    return {
        "Base": base[trial.test],
        **{
            name: calibrated(method, run.only("fit"), trial.labels, trial.calibration)[trial.test]
            for name, method in on_one_split.items()
        },
        "B-Binn": refitted(run, binning),
        "B-IR": refitted(run, isotonic),
    }
