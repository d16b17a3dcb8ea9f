"""Every calibrator, and scikit-learn's, ranked on the same held-out scores."""

from collections.abc import Iterator
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator

from oddsmith.arrays import Floats, Ints
from oddsmith.calibrators import CALIBRATORS, make_calibrator
from oddsmith.calibrators.diagnostics import tolerating_bad_models
from oddsmith.report.results import Results
from oddsmith.report.table import MEASURE_NAMES
from oddsmith.studies import Job
from oddsmith.studies.measures import losses, over_data_sets
from oddsmith.studies.trials import read_runs

REPORTED, DEVELOPMENT = "reported", "development"
ALL_SIZES = "all"
PEERS = {f"scikit-learn {method}": method for method in ("sigmoid", "isotonic", "temperature")}


def measure(job: Job) -> dict[str, pd.DataFrame]:
    """Each method has its default options, and is told whether it gets margins or probabilities."""
    records = []
    for run in read_runs(job):
        trial, scores = run.trial, run.only("fit")
        pool, new = trial.calibration, scores[trial.test]
        for size in (
            size for size in job.plan["protocol"]["sizes"] if size <= pool.stop - pool.start
        ):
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


def summarise(measured: Results) -> dict[str, pd.DataFrame]:
    """Methods are ranked for each problem, learner and size. Every problem then counts once."""
    each = measured.tables["losses"].melt(
        ["problem", "learner", "size", "method"], ["brier", "log_loss"], var_name="loss"
    )
    each["half"] = np.where(
        each["problem"].isin(measured.settings["protocol"]["development"]), DEVELOPMENT, REPORTED
    )
    means = each.pivot_table(
        "value", ["half", "loss", "problem", "learner", "size"], "method", sort=False
    )
    # Methods that differ only by rounding share their places.
    ranks = means.round(7).rank(axis="columns")
    by_problem = ranks.groupby(["half", "loss", "problem"]).mean()
    overall = by_problem.groupby(["half", "loss"]).mean().reset_index().assign(size=ALL_SIZES)
    by_size = ranks.groupby(["half", "loss", "size"]).mean().reset_index()
    table = pd.concat([overall, by_size.astype({"size": str})])
    reported = f"half == '{REPORTED}'"
    return {
        "ranks": table.melt(["half", "loss", "size"], var_name="method", value_name="mean_rank"),
        "losses": means.reset_index(),
        "verdicts": pd.DataFrame(_goals(means.query(reported), by_problem.query(reported))),
    }


def _goals(means: pd.DataFrame, ranks: pd.DataFrame) -> Iterator[dict[str, str]]:
    for loss, rows in ranks.groupby("loss"):
        name, rival = MEASURE_NAMES[str(loss)], rows.drop(columns="auto").mean().idxmin()
        measure = (
            f"Its mean rank is {rows['auto'].mean():.2f}; less that of {rival!s}, the best of the "
            "rest"
        )
        yield over_data_sets(
            f"Our goal: Auto ranks best by {name}.", measure, rows["auto"] - rows[rival], below=0
        )
        by_problem = means[means.index.get_level_values("loss") == loss].groupby("problem").mean()
        for peer in ("scikit-learn sigmoid", "scikit-learn isotonic"):
            gaps = by_problem["auto"] - by_problem[peer]
            yield over_data_sets(
                f"Our goal: Auto beats {peer} in {name}.", "Auto less it", gaps, below=0
            )


class _Given(ClassifierMixin, BaseEstimator):
    """A classifier whose one feature is its score."""

    def fit(self, scores: Floats, labels: Ints) -> Self:
        self.classes_ = np.unique(labels)
        return self

    def predict(self, scores: Floats) -> Ints:
        raise NotImplementedError("Calibration reads scores, not classes.")


class _Margins(_Given):
    def decision_function(self, scores: Floats) -> Floats:
        return scores[:, 0]


class _Probabilities(_Given):
    def predict_proba(self, scores: Floats) -> Floats:
        return np.hstack([1 - scores, scores])


def peer_probabilities(
    method: str, gives: str, scores: Floats, labels: Ints, new: Floats
) -> Floats:
    """What `CalibratedClassifierCV` gives for a frozen model with these scores."""
    model = (_Margins if gives == "margin" else _Probabilities)().fit(scores, labels)
    every_row = np.arange(len(labels))
    peer = CalibratedClassifierCV(
        FrozenEstimator(model), method=method, cv=[(every_row, every_row)]
    )
    return peer.fit(scores[:, None], labels).predict_proba(new[:, None])[:, 1]
