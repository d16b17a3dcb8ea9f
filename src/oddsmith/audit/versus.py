"""Which of two models is better calibrated, and which ranks better. One score would mix the two."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from oddsmith.arrays import Floats, Ints
from oddsmith.audit.verdict import NOT_TRUSTED, Judgement
from oddsmith.metrics.groups import Grouping
from oddsmith.metrics.paired import variance_of_mean
from oddsmith.metrics.significance import Cases
from oddsmith.stats.intervals import normal_quantile
from oddsmith.weights import WeightKind


class Comparison(NamedTuple):
    """A figure for this model and for the other. `better` is "this", "other" or, if level, None.

    `by` names the column over whose groups the figure was taken, if any.
    """

    measure: str
    value: float
    other: float
    better: str | None
    is_proven: bool
    by: str | None = None


def compare_calibration(
    ours: tuple[Cases, Judgement],
    theirs: tuple[Cases, Judgement],
    columns: list[Grouping],
    kind: WeightKind,
) -> Comparison:
    """The mean gap over the bins, or over a column's groups if the two differ more surely there.

    Noise alone gives a gap, so the worse model must also fail its own audit to be proven worse.
    """
    (cases, _), (rivals, _) = ours, theirs
    fails = {"this": ours[1].verdict == NOT_TRUSTED, "other": theirs[1].verdict == NOT_TRUSTED}
    ways: list[tuple[str | None, Ints, Ints]] = [(None, cases.bins, rivals.bins)]
    if any(fails.values()):
        ways += [(each.column, each.codes, each.codes) for each in columns]
    found = []
    for column, codes, rival_codes in ways:
        gaps = _gap_terms(cases, codes), _gap_terms(rivals, rival_codes)
        value, other, errors = _paired(*gaps, cases.mass, kind)
        better = _better(other - value)
        worse_fails = fails["other" if better == "this" else "this"]
        is_proven = worse_fails and errors > normal_quantile(1 - 0.05 / len(ways))
        found.append(
            (worse_fails, errors, Comparison("ece", value, other, better, is_proven, column))
        )
    overall = found[0][2]
    return overall if overall.is_proven else max(found, key=lambda each: each[:2])[2]


def compare_ranking(
    cases: Cases, rivals: Cases, paired: pd.DataFrame, kind: WeightKind
) -> Comparison:
    """By AUC. With many classes, by how often the likeliest one is right."""
    if (row := paired.iloc[-1])["measure"] == "auc":
        is_proven = row["low"] > 0 or row["high"] < 0
        return Comparison("auc", row["value"], row["other"], _better(row["difference"]), is_proven)
    ours, theirs = (each.positive.astype(float) for each in (cases, rivals))
    value, other, errors = _paired(ours, theirs, cases.mass, kind)
    is_proven = errors > normal_quantile(0.95)
    return Comparison("accuracy", value, other, _better(value - other), is_proven)


def _gap_terms(cases: Cases, codes: Ints) -> Floats:
    """A term for each row, whose mean is the mean absolute gap of the groups."""
    residuals = cases.positive - cases.p
    return np.sign(np.bincount(codes, cases.mass * residuals))[codes] * residuals


def _paired(
    ours: Floats, theirs: Floats, weights: Floats, kind: WeightKind
) -> tuple[float, float, float]:
    """Both means, and how many standard errors lie between them."""
    value, other = (float(np.average(each, weights=weights)) for each in (ours, theirs))
    error = np.sqrt(variance_of_mean(ours - theirs, weights, kind))
    return value, other, float(abs(value - other) / (error + 1e-12))


def _better(lead: float) -> str | None:
    return None if abs(lead) < 1e-9 else "this" if lead > 0 else "other"
