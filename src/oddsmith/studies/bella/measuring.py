"""The slides' ten columns, and the weighted forms of SBA, for any number of classes."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from oddsmith import metrics
from oddsmith.arrays import Floats, Ints
from oddsmith.calibrators import Binning, Isotonic, Platt
from oddsmith.columns import FEATURE, marked
from oddsmith.studies.bella.similarity import Similarity
from oddsmith.studies.experiment.measures import calibrated
from oddsmith.studies.experiment.runs import Run
from oddsmith.wrappers.one_against_rest import normalise

# Platt's sigmoid is fitted to the probability itself, not to its log-odds.
_CALIBRATORS = {"Bin": Binning(), "PAV": Isotonic(form="step"), "Platt": Platt()}


def measure(
    problem: pd.DataFrame, runs: Iterable[Run], plan: Mapping[str, Any]
) -> dict[str, pd.DataFrame]:
    """MSE, and CalBin by both definitions, each as the mean over classes."""
    similarity, records = Similarity(marked(problem, FEATURE)), []
    plain_neighbours: dict[int, Floats] = {}
    for run in runs:
        trial = run.trial
        if run.number not in plain_neighbours:
            find = similarity.finder(trial, trial.training, np.empty((len(trial.rows), 0)))
            plain_neighbours[run.number] = find(plan["protocol"]["neighbours"])
        columns = {
            "10-NNT": plain_neighbours[run.number],
            **_columns(run, similarity, plan["protocol"]),
        }
        records += [
            run.record(method=name, classes=p.shape[1], **_losses(trial.labels[trial.test], p))
            for name, p in columns.items()
        ]
    return {"losses": pd.DataFrame(records)}


def _columns(run: Run, similarity: Similarity, protocol: Mapping[str, Any]) -> dict[str, Floats]:
    """Setting T calibrates on the training rows, and V on rows held out of them."""
    trial, few, many = run.trial, protocol["neighbours"], protocol["many_neighbours"]
    columns = {}
    for setting, fit, held in (("T", "training", trial.training), ("V", "fit", trial.calibration)):
        scores = run.only(fit).reshape(len(trial.rows), -1)
        classes = [1] if scores.shape[1] == 1 else range(scores.shape[1])
        for name, method in _CALIBRATORS.items():
            outputs = [
                calibrated(method, column, (trial.labels == label).astype(np.intp), held)
                for label, column in zip(classes, scores.T, strict=True)
            ]
            columns[name + setting] = normalise(np.column_stack(outputs)[trial.test])
        find = similarity.finder(trial, held, normalise(scores))
        columns[f"SBA{setting}"] = find(few)
    # The loop ends on V, where the further forms are tried.
    return columns | {
        "ClassT": normalise(run.only("training").reshape(len(trial.rows), -1))[trial.test],
        "SBAV, attributes weighted": find(few, by_gain=True),
        "SBAV, distance weighted": find(few, by_distance=True),
        "SBAV, many": find(many),
        "SBAV, many, distance weighted": find(many, by_distance=True),
    }


def _losses(labels: Ints, probabilities: Floats) -> dict[str, float]:
    classes = [1] if probabilities.shape[1] == 2 else range(probabilities.shape[1])
    pairs = [(labels == label, probabilities[:, label].clip(0, 1)) for label in classes]
    return {
        "mse": float(np.mean([metrics.brier(*pair) for pair in pairs])),
        "cal_bin": float(np.mean([metrics.cal_bin(*pair) for pair in pairs])),
        "cal_bin_of_means": float(
            np.mean([metrics.cal_bin(*pair, absolute="window") for pair in pairs])
        ),
    }
