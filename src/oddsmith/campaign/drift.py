"""Whether new people look like those whom a campaign learnt from."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtri

from oddsmith.arrays import Floats, Ints
from oddsmith.numerics.bins import assign_bands

# Credit scorers take a population stability index above this for a large shift.
_LARGE_SHIFT = 0.25
_FALSE_ALARMS = 0.001


@dataclass(frozen=True, kw_only=True)
class Histogram:
    """A column's training rows: by category, or for a number between its `edges`."""

    edges: list[float] | None = None
    counts: list[int]


Profile = dict[str, Histogram]


def profile_of(X: pd.DataFrame, weights: Floats | None = None) -> Profile:
    """A number has a range for each decile. Those below and above all past rows stay empty."""
    profile: Profile = {}
    weights = None if weights is None else weights / weights.mean()
    for name, column in X.items():
        edges = None
        if column.dtype != "category":
            known = np.sort(column)[: column.count()] if column.notna().any() else np.zeros(1)
            deciles = known[np.arange(11) * (len(known) - 1) // 10]
            edges = np.unique([np.nextafter(known[0], -np.inf), *deciles]).tolist()
        profile[str(name)] = Histogram(edges=edges, counts=_counts(column, edges, weights).tolist())
    return profile


def count(X: pd.DataFrame, profile: Profile) -> dict[str, Ints]:
    """New rows, counted as the profile's were."""
    return {name: _counts(X[name], seen.edges) for name, seen in profile.items()}


def shifted(new: dict[str, Ints], profile: Profile) -> list[str]:
    """The columns that have moved far, and further than chance would move them."""
    moved = []
    for name, seen in profile.items():
        counts = np.array([seen.counts, new[name]])
        counts = counts[:, counts.any(axis=0)]
        before, now = (counts + 0.5) / (counts + 0.5).sum(axis=1, keepdims=True)
        chance = chdtri(max(len(now) - 1, 1), _FALSE_ALARMS) * (1 / counts.sum(axis=1)).sum()
        if (now - before) @ np.log(now / before) > max(_LARGE_SHIFT, chance):
            moved.append(name)
    return moved


def drift_warning(columns: list[str]) -> str:
    """What those columns mean for the reader, or nothing."""
    if not columns:
        return ""
    return (
        f"These people are unlike those of the past campaign in: {', '.join(columns)}. "
        "That happens when only chosen people were mailed last time, or when a column's meaning "
        "or date has moved on. The forecast may be far off, so try a random sample of them first."
    )


def _counts(
    column: "pd.Series[Any]", edges: list[float] | None, weights: Floats | None = None
) -> Ints:
    """A number's last range holds the missing values."""
    if edges is not None:
        size, ranges = len(edges) + 2, assign_bands(column, edges)
    else:
        size, ranges = len(column.cat.categories), np.asarray(column.cat.codes, np.intp)
    return np.ceil(np.bincount(ranges, weights, size)).astype(np.intp)
