"""Zitnik (2012): Boot-Binning and Boot-Isotonic against their plain forms."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from oddsmith import metrics
from oddsmith.arrays import Bools, Floats
from oddsmith.calibrators import Binning, BootBinning, BootIsotonic, Isotonic, SimpleNormalisation
from oddsmith.report.results import Results
from oddsmith.report.table import MEASURE_NAMES
from oddsmith.stats.comparison import Estimate
from oddsmith.stats.ranks import signed_rank
from oddsmith.studies import Job
from oddsmith.studies.measures import calibrated, judge, over_data_sets
from oddsmith.studies.trials import Run, read_runs
from oddsmith.wrappers import bootstrap

_PLAIN, _LOSSES = ("Binn", "IR"), ("cal_bin", "mse")
_GRID = np.linspace(0.0025, 0.9975, 200)
_ON_SYNTHETIC = {
    "Binn": Binning(),
    "B-Binn": BootBinning(),
    "IR": Isotonic(form="step"),
    "B-IR": BootIsotonic(),
}

# Scores, their labels, and the true probability at each point of the grid.
Drawn = tuple[Floats, Bools, Floats]


def measure(job: Job) -> dict[str, pd.DataFrame]:
    """CalBin and MSE on each run's test rows."""
    records = []
    for run in read_runs(job):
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


def summarise(measured: Results) -> dict[str, pd.DataFrame]:
    """Each data set gives one mean over the trials to each test."""
    each = measured.tables["losses"].melt(
        ["problem", "learner", "method"], list(_LOSSES), var_name="loss"
    )
    means = each.pivot_table("value", ["loss", "learner", "problem"], "method", sort=False)
    tests = [
        {"method": plain, "learner": learner, "loss": loss}
        | signed_rank((rows[plain] - rows[f"B-{plain}"]).to_numpy())._asdict()
        for plain, ((loss, learner), rows) in product(
            _PLAIN, means.groupby(["loss", "learner"], sort=False)
        )
    ]
    curves = _synthetic_curves(measured.settings["protocol"], measured.settings["seed"])
    errors = _synthetic_errors(curves)
    return {
        "losses": means.reset_index(),
        "wilcoxon": pd.DataFrame(tests),
        "artificial_errors": errors.groupby("set", sort=False).mean().reset_index(),
        "artificial_curves": curves[curves["trial"] == 0].drop(columns="trial"),
        "verdicts": pd.DataFrame([*_on_real_data(means), *_on_artificial_data(errors)]),
    }


def _on_real_data(means: pd.DataFrame) -> Iterator[dict[str, str]]:
    pairs = [("B-Binn", "Binn"), ("B-IR", "IR"), ("IR", "Binn"), ("B-IR", "B-Binn")]
    for loss, rows in means.groupby("loss", sort=False):
        by_problem, name = rows.groupby("problem").mean(), MEASURE_NAMES[str(loss)]
        for better, worse in pairs:
            gaps = by_problem[better] - by_problem[worse]
            measure = f"{better} less {worse}, the mean of the classifiers"
            yield over_data_sets(f"{better} beats {worse} in {name}.", measure, gaps, below=0)
    by_problem = means.query("loss == 'mse'").groupby("problem").mean()
    for plain in _PLAIN:
        claim = f"Our check: B-{plain} still beats {plain} in MSE when no classifier is refitted."
        gaps = by_problem[f"fixed B-{plain}"] - by_problem[plain]
        yield over_data_sets(claim, f"fixed B-{plain} less {plain}", gaps, below=0)


def _on_artificial_data(errors: pd.DataFrame) -> Iterator[dict[str, str]]:
    for kind, harm in (("A", "noise"), ("B", "anomalies")):
        by_trial = (
            errors[errors.index.get_level_values("set").str.startswith(kind)]
            .groupby("trial")
            .mean()
        )
        for plain in _PLAIN:
            test = signed_rank((by_trial[f"B-{plain}"] - by_trial[plain]).to_numpy())
            measure = (
                f"Squared gap to the truth, B-{plain} less {plain}, over {len(by_trial)} synthetic "
                "trials"
            )
            claim = f"B-{plain} withstands {harm} better than {plain}."
            yield judge(claim, measure, Estimate(*test[:3]), below=0)


def _noisy(share: float, rows: int, random: np.random.Generator) -> Drawn:
    """Scores above one half are positive, except that a coin decides `share` of the labels."""

    def truth(scores: Floats) -> Floats:
        return (1 - share) * (scores > 0.5) + share / 2

    scores = random.random(rows)
    return scores, random.random(rows) < truth(scores), truth(_GRID)


def _anomalous(share: float, rows: int, random: np.random.Generator) -> Drawn:
    """The score is the true probability, but `share` as many false positives join at 0.2 to 0.3."""
    scores, added = random.random(rows), random.uniform(0.2, 0.3, round(share * rows))
    labels = np.append(random.random(rows) < scores, np.ones(len(added), dtype=bool))
    return np.append(scores, added), labels, _GRID


_SETS: dict[str, Callable[[int, np.random.Generator], Drawn]] = {
    **{f"A: {share:.0%} noise": partial(_noisy, share) for share in (0.2, 0.4, 0.6)},
    **{f"B: {share:.0%} anomalies": partial(_anomalous, share) for share in (0.02, 0.05, 0.1)},
}


def _synthetic_curves(protocol: Mapping[str, Any], seed: int) -> pd.DataFrame:
    """Each method's probability along the grid, in each trial of six sets of our construction."""

    def tables() -> Iterator[pd.DataFrame]:
        for name, draw in _SETS.items():
            for trial in range(protocol["artificial_trials"]):
                random = np.random.default_rng([seed, trial])
                scores, labels, truth = draw(protocol["artificial_rows"], random)
                fitted = {
                    key: each.fit(scores, labels).predict(_GRID)
                    for key, each in _ON_SYNTHETIC.items()
                }
                yield pd.DataFrame(
                    {"set": name, "trial": trial, "score": _GRID, "truth": truth, **fitted}
                )

    return pd.concat(tables(), ignore_index=True)


def _synthetic_errors(table: pd.DataFrame) -> pd.DataFrame:
    """The mean squared gap to the truth, by set and trial."""
    gaps = table[list(_ON_SYNTHETIC)].sub(table["truth"], axis="index") ** 2
    return gaps.groupby([table["set"], table["trial"]], sort=False).mean()
