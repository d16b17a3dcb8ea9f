"""Wilcoxon's tests of each Boot method against its plain form, and the talk's conclusions."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

import pandas as pd

from oddsmith.stats.ranks import signed_rank
from oddsmith.studies.experiment.measures import LOSS_NAMES
from oddsmith.studies.experiment.page import Tables
from oddsmith.studies.experiment.verdicts import from_interval, over_data_sets
from oddsmith.studies.zitnik import artificial

_PLAIN, _LOSSES = ("Binn", "IR"), ("cal_bin", "mse")


def summarise(
    measured: Tables, published: Tables, plan: Mapping[str, Any]
) -> dict[str, pd.DataFrame]:
    """Each data set gives one mean over the trials to each test."""
    each = measured["losses"].melt(["problem", "learner", "method"], list(_LOSSES), var_name="loss")
    means = each.pivot_table("value", ["loss", "learner", "problem"], "method", sort=False)
    tests = [
        {"method": plain, "learner": learner, "loss": loss}
        | signed_rank((rows[plain] - rows[f"B-{plain}"]).to_numpy())._asdict()
        for plain, ((loss, learner), rows) in product(
            _PLAIN, means.groupby(["loss", "learner"], sort=False)
        )
    ]
    curves = artificial.curves(plan["protocol"], plan["seed"])
    errors = artificial.errors(curves)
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
        by_problem, name = rows.groupby("problem").mean(), LOSS_NAMES[str(loss)]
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
            yield from_interval(claim, measure, test.estimate, test.low, test.high, below=0)
