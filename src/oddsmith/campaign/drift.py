"""Whether new people look like those whom a campaign learnt from."""

import numpy as np
import pandas as pd
from scipy.special import chdtri

from oddsmith.arrays import Floats, Ints

# For each input: the `edges` of its ranges, and the training rows' `counts` in them.
Profile = dict[str, dict[str, list[float]]]

# Credit scorers take a population stability index above this for a large shift.
_LARGE_SHIFT = 0.25
_FALSE_ALARMS = 0.001


def profile_of(inputs: pd.DataFrame) -> Profile:
    """Ranges of about a tenth each. Those below and above all training rows stay empty."""
    profile = {}
    for name, column in inputs.items():
        known = column.dropna().to_numpy()
        tenths = np.quantile(known, np.linspace(0, 1, 11), method="lower")
        edges = np.unique([np.nextafter(known.min(), -np.inf), *tenths])
        counts = _counts(column.to_numpy(), edges)
        profile[str(name)] = {"edges": edges.tolist(), "counts": counts.tolist()}
    return profile


def shifted(inputs: pd.DataFrame, profile: Profile) -> list[str]:
    """The inputs that have moved far, and further than chance would move them."""
    moved = []
    for name, seen in profile.items():
        counts = np.array(
            [seen["counts"], _counts(inputs[name].to_numpy(), np.array(seen["edges"]))]
        )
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


def _counts(column: Floats, edges: Floats) -> Ints:
    """The last range holds the missing values."""
    ranges = np.where(np.isnan(column), len(edges) + 1, np.searchsorted(edges, column))
    return np.bincount(ranges, minlength=len(edges) + 2)
