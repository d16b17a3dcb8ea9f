"""MSE, MLL, profit, number mailed and lift in the paper's conventions, with intervals."""

from collections.abc import Mapping
from itertools import permutations
from typing import NamedTuple

import numpy as np
import pandas as pd

from oddsmith import stats
from oddsmith.arrays import Bools, Floats
from oddsmith.columns import MAIL, PROBABILITY, marked
from oddsmith.studies.drish.samples import CALIBRATION

LIFT_DEPTH = 0.1
MEASURES = ("mse", "mll", "profit", "mailed", "lift")


class Evaluation(NamedTuple):
    """The tables of the same names."""

    evaluation: pd.DataFrame
    calibration_rows: pd.DataFrame
    differences: pd.DataFrame


def evaluate(
    samples: Mapping[str, pd.DataFrame], *, cost: float, rounds: int, seed: int
) -> Evaluation:
    """Judge every classifier on every sample. All share the resamples, so differences pair up."""
    estimates, differences = [], []
    for split, people in samples.items():
        draws = {
            name: _measures(people, sums)
            for name, sums in _resampled_sums(people, cost, rounds, seed).items()
        }
        estimates += [
            {"classifier": name, "split": split, **_estimates(measures)}
            | _against_everyone(people, measures)
            for name, measures in draws.items()
        ]
        differences += [
            {"classifier": name, "versus": rival, "split": split, "measure": measure}
            | _difference(draws[name][measure], draws[rival][measure])
            for name, rival in permutations(draws, 2)
            for measure in MEASURES
        ]
    table = pd.DataFrame(estimates)
    on_calibration_rows = table["split"] == CALIBRATION
    return Evaluation(
        table[~on_calibration_rows], table[on_calibration_rows], pd.DataFrame(differences)
    )


def _terms(people: pd.DataFrame, name: str, cost: float) -> dict[str, Floats]:
    """Every measure is a function of sums over people. These are the terms of those sums."""
    positive = people["label"].to_numpy()
    probability, mailed = people[PROBABILITY + name].to_numpy(), people[MAIL + name].to_numpy()
    likelihood = np.where(positive, probability, 1 - probability)
    net_gift = np.nan_to_num(people["gift"].to_numpy()) - cost
    in_top = _share_in_top(probability)
    return {
        "squared_error": 2 * (1 - likelihood) ** 2,  # the paper sums over both classes
        "bits": -np.log2(np.where(likelihood > 0, likelihood, 1)),
        "impossible": _counted(likelihood == 0),
        "profit": mailed * net_gift,
        "profit_everyone": net_gift,
        "mailed": _counted(mailed),
        "top": in_top,
        "top_positives": in_top * positive,
        "positives": _counted(positive),
    }


def _resampled_sums(
    people: pd.DataFrame, cost: float, rounds: int, seed: int
) -> dict[str, dict[str, Floats]]:
    """For each classifier and term: the observed sum, followed by its sum in each resample."""
    terms = {name: _terms(people, name, cost) for name in marked(people, PROBABILITY).columns}
    matrix = np.column_stack([term for by_name in terms.values() for term in by_name.values()])
    resampled = stats.bootstrap_sums(matrix, rounds=rounds, seed=seed)
    sums = iter(np.vstack([matrix.sum(axis=0), resampled]).T)
    return {name: {term: next(sums) for term in by_name} for name, by_name in terms.items()}


def _measures(people: pd.DataFrame, sums: Mapping[str, Floats]) -> dict[str, Floats]:
    rows = len(people)
    if_known = np.nan if people["gift"].isna().any() else 1.0
    base_rate = np.maximum(sums["positives"], 1) / rows
    return {
        "mse": sums["squared_error"] / rows,
        "mll": np.where(sums["impossible"] > 0, np.inf, sums["bits"] / rows),
        "profit": if_known * sums["profit"],
        "profit_everyone": if_known * sums["profit_everyone"],
        "mailed": sums["mailed"],
        "lift": sums["top_positives"] / np.maximum(sums["top"], LIFT_DEPTH) / base_rate,
    }


def _estimates(measures: Mapping[str, Floats]) -> dict[str, float]:
    row = {measure: measures[measure][0] for measure in MEASURES}
    for measure in MEASURES:
        row[f"{measure}_low"], row[f"{measure}_high"] = _interval(measures[measure])
    return row


def _against_everyone(people: pd.DataFrame, measures: Mapping[str, Floats]) -> dict[str, object]:
    gain = measures["profit"] - measures["profit_everyone"]
    low, high = _interval(gain)
    unknown, donors = people["gift"].isna().sum(), people["label"].sum()
    reason = f"not available: the gift is unknown for {unknown:,} of {donors:,} donors"
    return {
        "profit_everyone": measures["profit_everyone"][0],
        "profit_over_everyone": gain[0],
        "profit_over_everyone_low": low,
        "profit_over_everyone_high": high,
        "rows": len(people),
        "positives": donors,
        "profit_note": reason if unknown else "",
    }


def _difference(first: Floats, second: Floats) -> dict[str, float]:
    with np.errstate(invalid="ignore"):  # two infinite losses have no difference
        gap = first - second
    low, high = _interval(gap)
    return {"difference": gap[0], "low": low, "high": high}


def _interval(observed_then_resampled: Floats) -> tuple[float, float]:
    if not np.isfinite(observed_then_resampled[0]):
        return np.nan, np.nan
    low, high = stats.percentile_interval(observed_then_resampled[1:])
    return float(low), float(high)


def _share_in_top(probability: Floats) -> Floats:
    """How much of each person falls in the top tenth. Those tied at its edge share what is left."""
    places = LIFT_DEPTH * len(probability)
    edge = np.sort(probability)[::-1][int(places)]
    above, tied = probability > edge, probability == edge
    return above + tied * (places - above.sum()) / tied.sum()


def _counted(holds: Bools) -> Floats:
    return holds.astype(float)
