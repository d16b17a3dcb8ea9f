"""Whether each group of rows gets the outcomes that were predicted for it."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from oddsmith import checks
from oddsmith.arrays import Floats, Ints
from oddsmith.errors import InputError
from oddsmith.metrics.shared import probability_rows
from oddsmith.metrics.significance import Cases, Rates
from oddsmith.numerics.bins import assign_bands, quantile_cuts
from oddsmith.weights import WeightKind, require_kind

if TYPE_CHECKING:
    import pandas as pd

# A gap under this share of the rarer outcome's rate is too small to matter, however sure it is.
SMALL_GAP = 0.05
_BANDS, _MOST_VALUES, _MOST_GROUPS, _FEWEST_CASES = 5, 10, 10_000, 10
_MISSING, _SMALL = "(missing)", "(small groups)"
_COLUMNS = ["column", "group", "part", "count", *Rates._fields, "p_value", "is_misjudged"]


class Grouping(NamedTuple):
    """A column's groups: the code of each case, and the name of each code."""

    column: str
    codes: Ints
    names: list[str]

    def split(self, cases: Cases) -> dict[str, Cases]:
        """The groups that are large enough to judge."""
        groups = cases.split(self.codes).items()
        return {self.names[code]: each for code, each in groups if each.count >= _FEWEST_CASES}


def group_table(
    y: ArrayLike,
    p: ArrayLike,
    by: "pd.DataFrame | Mapping[str, ArrayLike] | ArrayLike",
    *,
    false_alarms: float = 0.05,
    sample_weight: ArrayLike | None = None,
    weight_kind: WeightKind = "counts",
    pos_label: object = None,
) -> "pd.DataFrame":
    """Judge the calibration of each group of each column, allowing for the number of groups.

    A group can be right on average, but too low for some rows and too high for the others. `part`
    then says which of them the figures describe. Otherwise it is "all". A column's groups of under
    ten rows are judged together as "(small groups)", or left out if that too has under ten.

    Parameters
    ----------
    y : array of shape (rows,)
        The labels.
    p : array of shape (rows,) or (rows, classes)
        The probability of the positive class, or of each class.
    by : DataFrame, dict or array
        The columns whose groups are judged. A numeric one with over ten values is cut into five
        bands.
    false_alarms : float, default 0.05
        The most that calibrated `p` may risk of having any group called misjudged.
    sample_weight : array of shape (rows,), optional
        How many rows each row counts as.
    weight_kind : {"counts", "sampling"}, default "counts"
        With "sampling", each row is one observation, and the weights' scale changes nothing.
    pos_label : label, optional
        The positive label, if it is not 1 or True.

    Returns
    -------
    DataFrame
        `column`, `group`, `part`, `count`, `mean_probability`, `observed`, its Wilson interval
        `low` and `high`, `p_value` and `is_misjudged`.

    Examples
    --------
    >>> from oddsmith import metrics
    >>> y = [0, 1] * 50 + [0] * 100
    >>> by = {"region": ["north"] * 100 + ["south"] * 100}
    >>> metrics.group_table(y, [0.5] * 200, by)[["group", "observed", "is_misjudged"]]
       group  observed  is_misjudged
    0  north       0.5         False
    1  south       0.0          True
    """
    checks.require_level(false_alarms)
    require_kind(weight_kind)
    rows = probability_rows(y, p, sample_weight, pos_label)
    cases = Cases.of(*rows, weight_kind)
    columns = [(each.column, each.split(cases)) for each in groupings(by, rows[2], cases)]
    return judge_groups(columns, false_alarms).drop(columns="is_in_doubt")


def groupings(by: Any, weights: Floats, cases: Cases) -> Iterator[Grouping]:
    """Each column's groups, in the order of their values. `cases` are the rows that weigh."""
    import pandas as pd

    if not isinstance(by, Mapping | pd.DataFrame):
        by = {getattr(by, "name", None) or "group": by}
    for name, values in by.items():
        checks.require_same_length(y=weights, by=checks.as_column(values, f"by, {name}"))
        codes, labels = _bands(pd.Series(values)[weights > 0], cases.mass)
        if len(labels) > _MOST_GROUPS:
            raise InputError(
                f'"{name}" has {len(labels):,} values, and the limit is {_MOST_GROUPS:,}. '
                "Give a column of groups, not of ids."
            )
        is_small = np.bincount(codes, cases.copies) < _FEWEST_CASES
        yield Grouping(str(name), np.where(is_small[codes], len(labels), codes), [*labels, _SMALL])


def judge_groups(
    columns: list[tuple[str, dict[str, Cases]]], false_alarms: float
) -> "pd.DataFrame":
    """The table of `group_table`, with Bonferroni's correction over all these groups.

    The columns have equal shares of the false alarms, so one of many groups does not blunt the
    tests of another. Within a column, a group's share goes by the root of its size. A group
    `is_in_doubt` if it passes, but would fail were its column the only one.
    """
    import pandas as pd

    tested, records = sum(bool(groups) for _, groups in columns), []
    for column, groups in columns:
        roots = sum(np.sqrt(group.count) for group in groups.values())
        for name, group in groups.items():
            parts = []
            for part, share, cases in _parts(group):
                rates = cases.rates()
                gap, rarer = (
                    rates.observed - rates.mean_probability,
                    min(rates.observed, 1 - rates.observed),
                )
                alone = cases.p_value() / (share * np.sqrt(group.count) / roots)
                p_value, matters = min(alone * tested, 1.0), abs(gap) > SMALL_GAP * rarer
                fails, fails_alone = (matters and each < false_alarms for each in (p_value, alone))
                flags = bool(fails), bool(fails_alone and not fails)
                parts.append((column, name, part, cases.count, *rates, p_value, *flags))
            records.append(max(parts, key=lambda record: record[-2:]))
    return pd.DataFrame(records, columns=[*_COLUMNS, "is_in_doubt"])


def _parts(group: Cases) -> list[tuple[str, float, Cases]]:
    """The whole, and two halves that are equally telling, each with its share of the alarms."""
    scores, places = np.unique(group.p, return_inverse=True)
    variance = np.cumsum(np.bincount(places, group.variance))
    is_lower = places <= min(np.searchsorted(variance, variance[-1] / 2), len(scores) - 2)
    if min(group.copies @ is_lower, group.copies @ ~is_lower) < _FEWEST_CASES:
        return [("all", 1, group)]
    return [
        ("all", 0.6, group),
        ("lower probabilities", 0.2, group.take(is_lower)),
        ("higher probabilities", 0.2, group.take(~is_lower)),
    ]


def _bands(values: "pd.Series[Any]", weights: Floats) -> tuple[Ints, list[str]]:
    """Each row's group, and the groups' names. Missing values are the last."""
    known = values.notna().to_numpy()
    if values.dtype.kind in "iuf":
        numbers = values.to_numpy(float, na_value=np.nan)
        tops = np.unique(numbers[known])
        if len(tops) > _MOST_VALUES:
            shares = np.arange(1, _BANDS + 1) / _BANDS
            tops = quantile_cuts(numbers[known], shares, "inverted_cdf", weights[known])
        codes = assign_bands(numbers, tops[:-1])
        least = (numbers[known & (codes == code)].min() for code in range(len(tops)))
        labels = [
            " to ".join(
                dict.fromkeys(f"{end:.0f}" if end % 1 == 0 else f"{end:.5g}" for end in ends)
            )
            for ends in zip(least, tops, strict=True)
        ]
    else:
        codes, distinct = values.astype(str).factorize(sort=True)
        labels = list(distinct)
    return np.where(known, codes, len(labels)), [*labels, _MISSING]
