"""An audit's measures, and its verdict in plain words."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from oddsmith import metrics
from oddsmith.audit.numbers import apart, points, share, signed
from oddsmith.audit.verdict import Judgement, judge
from oddsmith.audit.versus import Comparison, compare_calibration, compare_ranking
from oddsmith.errors import InputError
from oddsmith.metrics.groups import Grouping, groupings
from oddsmith.metrics.scoring import log_losses
from oddsmith.metrics.shared import class_rows, is_joint, probability_rows
from oddsmith.metrics.significance import Cases
from oddsmith.report.formatting import as_plain_text
from oddsmith.report.render import render
from oddsmith.stats.comparison import Estimate
from oddsmith.weights import WeightKind, effective_counts, settle_kind

_MOST_GAPS_TOLD = 3


def audit(
    y: ArrayLike,
    p: ArrayLike,
    *,
    by: pd.DataFrame | Mapping[str, ArrayLike] | ArrayLike | None = None,
    versus: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    weight_kind: WeightKind | None = None,
    pos_label: object = None,
) -> dict[str, Any]:
    """Judge probabilities on rows that no model was fitted on.

    Parameters
    ----------
    y : array of shape (rows,)
        The labels.
    p : array of shape (rows,) or (rows, classes)
        The probability of the positive class, or of each class. With more than two classes, each
        row's highest probability is judged, and then each class against the rest.
    by : DataFrame, dict or array, optional
        Columns whose groups are each judged, as in `metrics.group_table`.
    versus : array of shape (rows,) or (rows, classes), optional
        Another model's probabilities for the same rows, to compare with.
    sample_weight : array of shape (rows,), optional
        Each row's weight.
    weight_kind : {"sampling", "counts"}, optional
        Whether a row is one case that represents others, or so many cases that were each observed.
        Fractional weights are taken as sampling weights. Whole numbers need this argument.
    pos_label : label, optional
        The positive label, if it is not 1 or True.

    Returns
    -------
    dict
        What `oddsmith audit --json` prints. `verdict` is "trusted", "not trusted" or "cannot tell",
        and `summary` gives the reasons in words. A figure that is not finite is None.

    Examples
    --------
    >>> from oddsmith.audit import audit
    >>> audit([0, 1] * 500, [0.9] * 1000)["verdict"]
    'not trusted'
    """
    probability, positive, weights = probability_rows(y, p, sample_weight, pos_label)
    kind = settle_kind(weights, "sample_weight", weight_kind)
    cases = Cases.of(probability, positive, weights, kind)
    columns = [] if by is None else list(groupings(by, weights, cases))
    if kind == "sampling":
        weights = effective_counts(weights, probability, positive)
    given: dict[str, Any] = {"sample_weight": weights, "pos_label": pos_label}
    ours, is_many = _judge_model(y, p, cases, columns, kind, **given), is_joint(p, pos_label)
    findings: dict[str, Any] = {
        "rows": len(positive),
        "classes": np.shape(p)[1] if is_many else 2,
        "weight": None if sample_weight is None else weights.sum(),
        "weight_kind": None if sample_weight is None else kind,
        "positives": positive.sum(),
        "brier": metrics.brier(y, p, **given),
        "log_loss": np.average(log_losses(y, p, **given)[0], weights=weights),
        **ours._asdict(),
        **_curve(positive, probability, weights, kind),
        "net_benefit": [] if is_many else metrics.net_benefit(y, p, **given),
        "versus": [],
        "other": None,
    }
    if is_many:
        findings["classwise_ece"] = metrics.classwise_ece(y, p, sample_weight=weights)
    if versus is not None:
        paired = metrics.paired_differences(y, p, versus, weight_kind=kind, **given)
        rivals = Cases.of(*probability_rows(y, versus, **given), kind)
        theirs = _judge_model(y, versus, rivals, columns, kind, **given)
        findings["versus"] = paired
        findings["other"] = {
            "verdict": theirs.verdict,
            "calibration": compare_calibration((cases, ours), (rivals, theirs), columns, kind),
            "ranking": compare_ranking(cases, rivals, paired, kind),
        }
    findings = _plain(findings)
    text = render(
        "audit/summary.md.jinja",
        worst_bin=max(findings["bins"], key=errors_off),
        largest=largest_gaps(findings["groups"], _MOST_GAPS_TOLD),
        unjudged=[each.column for each in columns if each.column not in set(ours.groups["column"])],
        **{each.__name__: each for each in (apart, points, share, signed)},
        **findings,
    )
    return {"verdict": ours.verdict, "summary": as_plain_text(text).strip(), **findings}


def largest_gaps(groups: list[dict[str, Any]], most: int) -> list[dict[str, Any]]:
    """The `most` groups that chance explains least, and then the one with the widest gap."""
    surest = sorted(
        groups,
        key=lambda each: (-each["is_misjudged"], -each["is_in_doubt"], -errors_off(each)),
    )[:most]
    widest = sorted(groups, key=lambda each: -abs(each["observed"] - each["mean_probability"]))
    return surest + [each for each in widest[:1] if each not in surest]


def errors_off(rates: Mapping[str, float]) -> float:
    """The gap, as a multiple of the interval's half on that side."""
    gap = rates["mean_probability"] - rates["observed"]
    return gap and abs(gap / (rates["high" if gap > 0 else "low"] - rates["observed"] or 1e-300))


def _judge_model(
    y: ArrayLike,
    p: ArrayLike,
    cases: Cases,
    columns: list[Grouping],
    kind: WeightKind,
    *,
    sample_weight: ArrayLike,
    pos_label: object,
) -> Judgement:
    """With many classes, each against the rest is one more group."""
    groups = [(each.column, each.split(cases)) for each in columns]
    if is_joint(p, pos_label):
        matrix, classes, codes, weights = class_rows(y, p, sample_weight)
        against_rest = {
            str(name): Cases.of(matrix[:, code], codes == code, weights, kind)
            for code, name in enumerate(classes)
        }
        groups.append(("class", against_rest))
    impossible = np.isinf(log_losses(y, p, sample_weight, pos_label)[0]).sum()
    return judge(cases, groups, int(impossible))


def _curve(y: ArrayLike, p: ArrayLike, weights: ArrayLike, kind: WeightKind) -> dict[str, float]:
    line, auc = [Estimate(np.nan, np.nan, np.nan)] * 2, np.nan
    with suppress(InputError):  # there may be no slope, and every top class may be right
        auc = metrics.auc(y, p, sample_weight=weights)
        line = list(metrics.calibration_line(y, p, sample_weight=weights, weight_kind=kind))
    return {
        "auc": auc,
        **line[0].columns("slope"),
        **line[1].columns("intercept"),
        "ici": metrics.ici(y, p, sample_weight=weights),
    }


def _plain(value: Any) -> Any:
    """In JSON's types."""
    if isinstance(value, pd.DataFrame):
        return [_plain(record) for record in value.to_dict("records")]
    if isinstance(value, Comparison):
        return _plain(value._asdict())
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    value = value.item() if isinstance(value, np.generic) else value
    return None if isinstance(value, float) and not np.isfinite(value) else value
