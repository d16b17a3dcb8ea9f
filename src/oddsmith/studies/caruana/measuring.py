"""Each learner's best model before and after calibration, and its learning curve."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from oddsmith.arrays import Floats
from oddsmith.calibrators import Isotonic, Platt
from oddsmith.studies.experiment.measures import calibrated, diagram, losses, stretched
from oddsmith.studies.experiment.runs import Run
from oddsmith.studies.experiment.trials import stratified_order

# As in the paper, the sigmoid is fitted to the score itself, even where that is a probability.
_CALIBRATORS = {"Platt": Platt, "isotonic": Isotonic}


def measure(
    problem: pd.DataFrame, runs: Iterable[Run], plan: Mapping[str, Any]
) -> dict[str, pd.DataFrame]:
    """Settings are chosen on the calibration rows, for each method and each loss."""
    results, diagrams = [], []
    curves: list[dict[str, Any]] = []
    for run in runs:
        labels, held, test = run.trial.labels, run.trial.calibration, run.trial.test
        outputs = {setting: _outputs(run, scores) for setting, scores in run.scores["fit"].items()}
        chosen = {}
        for method in ("raw", *_CALIBRATORS):
            tried = {
                name: losses(labels[held], each[method][held]) for name, each in outputs.items()
            }
            for loss, best in pd.DataFrame(tried).idxmin(axis="columns").astype(str).items():
                value = losses(labels[test], outputs[best][method][test])[str(loss)]
                results.append(run.record(method=method, loss=loss, value=value, setting=best))
                chosen[method, loss] = best
        shown = chosen["Platt", "brier"]
        for method, probabilities in outputs[shown].items():
            boldness = np.abs(probabilities[test] - 0.5).mean()
            bins = diagram(labels[test], probabilities[test])
            diagrams += [run.record(method=method, boldness=boldness, **each) for each in bins]
        curves += _learning_curve(run, run.scores["fit"][shown], plan)
    tables = {"losses": results, "diagrams": diagrams, "curves": curves}
    return {name: pd.DataFrame(records) for name, records in tables.items()}


def _outputs(run: Run, scores: Floats) -> dict[str, Floats]:
    labels, held = run.trial.labels, run.trial.calibration
    raw = stretched(scores, held) if run.gives == "margin" else scores
    return {"raw": raw} | {
        name: calibrated(method(), scores, labels, held) for name, method in _CALIBRATORS.items()
    }


def _learning_curve(run: Run, scores: Floats, plan: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """Calibration sets come from the first of the rows not fitted on, and the last ones test."""
    protocol, unseen = plan["protocol"], slice(run.trial.fit.stop, None)
    scores, labels = scores[unseen], run.trial.labels[unseen]
    pool = min(max(protocol["sizes"]), len(labels) - protocol["least_test_rows"])
    test = slice(max(pool, run.trial.calibration.stop - run.trial.fit.stop), None)
    random = np.random.default_rng([plan["seed"], run.number])
    for _ in range(protocol["draws"]):
        order = stratified_order(labels[:pool], random)
        for size in (size for size in protocol["sizes"] if size <= pool):
            for name, method in _CALIBRATORS.items():
                probabilities = calibrated(method(), scores, labels, order[:size])[test]
                yield run.record(
                    method=name, size=size, brier=np.mean((probabilities - labels[test]) ** 2)
                )
