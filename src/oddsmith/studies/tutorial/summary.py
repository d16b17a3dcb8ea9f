"""Losses, bins and the post's claims."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from oddsmith import metrics, stats
from oddsmith.studies.experiment.measures import diagram, losses
from oddsmith.studies.experiment.page import Tables
from oddsmith.studies.experiment.verdicts import from_interval

_METHODS = ("raw", "Platt", "isotonic")


def summarise(
    measured: Tables, published: Tables, plan: Mapping[str, Any]
) -> dict[str, pd.DataFrame]:
    """Intervals come from resampling the test rows."""
    results, diagrams = [], []
    verdicts: list[dict[str, Any]] = []
    for learner, rows in measured["probabilities"].groupby("learner", sort=False):
        labels = rows["label"].to_numpy()
        for method in _METHODS:
            names, p = {"learner": learner, "method": method}, rows[method].to_numpy()
            results.append(names | losses(labels, p) | {"ece": metrics.ece(labels, p)})
            diagrams += [names | each for each in diagram(labels, p)]
        verdicts += _claims(str(learner), rows, plan["seed"])
    tables = {"losses": results, "diagrams": diagrams, "verdicts": verdicts}
    return {name: pd.DataFrame(records) for name, records in tables.items()}


def _claims(learner: str, rows: pd.DataFrame, seed: int) -> Iterator[dict[str, str]]:
    def mean(terms: "pd.Series[float]") -> tuple[float, float, float]:
        draws = stats.bootstrap_sums(terms, rounds=2000, seed=seed) / len(terms)
        return terms.mean(), *stats.percentile_interval(draws)

    excess = mean((rows["raw"] - 0.5).abs() - (rows["isotonic"] - 0.5).abs())
    measure = "Mean distance from 0.5, raw less isotonic"
    if learner == "SVC":
        yield from_interval("SVC keeps its scores away from 0 and 1.", measure, *excess, below=0)
    else:
        yield from_interval(
            f"{learner} pushes its scores toward 0 and 1.", measure, *excess, above=0
        )
    gain = mean((rows["Platt"] - rows["label"]) ** 2 - (rows["raw"] - rows["label"]) ** 2)
    yield from_interval(
        f"Platt's method improves {learner}.", "Change in Brier score", *gain, below=0
    )
