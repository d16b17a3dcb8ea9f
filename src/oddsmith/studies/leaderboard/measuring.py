"""Every calibrator's losses, for each learner and size of calibration set."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from oddsmith.calibrators import CALIBRATORS, make_calibrator
from oddsmith.calibrators.cross_fitting import tolerating_bad_models
from oddsmith.studies.experiment.measures import losses
from oddsmith.studies.experiment.runs import Run
from oddsmith.studies.leaderboard.peers import PEERS, peer_probabilities


def measure(
    problem: pd.DataFrame, runs: Iterable[Run], plan: Mapping[str, Any]
) -> dict[str, pd.DataFrame]:
    """Each method has its default options, and is told whether it gets margins or probabilities."""
    records = []
    for run in runs:
        trial, scores = run.trial, run.only("fit")
        pool, new = trial.calibration, scores[trial.test]
        for size in (size for size in plan["protocol"]["sizes"] if size <= pool.stop - pool.start):
            held = scores[pool][:size], trial.labels[pool][:size]
            with tolerating_bad_models():
                outputs = {
                    name: make_calibrator(name, input=run.gives).fit(*held).predict(new)
                    for name in CALIBRATORS
                }
            outputs |= {
                name: peer_probabilities(method, run.gives, *held, new)
                for name, method in PEERS.items()
            }
            records += [
                run.record(size=size, method=name, **losses(trial.labels[trial.test], p))
                for name, p in outputs.items()
            ]
    return {"losses": pd.DataFrame(records)}
