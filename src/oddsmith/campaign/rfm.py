"""The usual rule to beat: cells of recency, frequency and money, each valued by its past income."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from oddsmith.arrays import Floats, Ints
from oddsmith.data.arms import weights_of
from oddsmith.data.dataset import Dataset
from oddsmith.numerics.bins import assign_bands

# For each of the three, the patterns of its column's name, from the likeliest.
_NAMES = (
    (r"recen|since.?last", r"since|last.*(date|gave)|date.*last|(week|month|day)s.?last|^last$"),
    (r"freq|^gifts$", r"(num|count|times).*(gift|ord|don|purch)|(gift|order)s?.?count|ngift"),
    (
        r"monet|total|^tot|lifetime",
        r"(avg|average|mean).?(gift|amount)|last.?gift|gift.?last|amount",
    ),
)
# A cell's mean is pulled toward everyone's, as by this many average people.
_PRIOR_PEOPLE = 20
_RESPONSES_A_CELL = 10


@dataclass(frozen=True)
class RfmCells:
    """The `edges` of each column's bands, and the mean `income` of a letter to each cell."""

    edges: dict[str, list[float]]
    income: list[float]

    def predict(self, X: pd.DataFrame) -> Floats:
        """For each person, what a letter to their cell brought in."""
        return np.array(self.income)[_cells(X, self.edges)]


def rfm_columns(X: pd.DataFrame, named: Sequence[str]) -> list[str]:
    """Those that a definition names, or else a guess from the names, if it finds two or more."""
    if named:
        return list(named)
    numeric, found = X.select_dtypes("number").columns, list[str]()
    for patterns in _NAMES:
        fits = (name for each in patterns for name in numeric if re.search(each, name.lower()))
        found += [name for name in fits if name not in found][:1]
    return found if len(found) > 1 else []


def fit_cells(mailed: Dataset, named: Sequence[str]) -> RfmCells | None:
    """Fifths of each column, or fewer bands where few responded."""
    if not (columns := rfm_columns(mailed.X, named)):
        return None
    responses, weights = mailed.people["label"].sum(), weights_of(mailed.people)
    bands = int(np.clip((responses / _RESPONSES_A_CELL) ** (1 / len(columns)), 2, 5))
    shares = np.arange(1, bands) / bands
    edges = {
        name: np.unique(_values(mailed.X[name]).quantile(shares).dropna()).tolist()
        for name in columns
    }
    gifts = mailed.people["gift"]
    given = gifts.fillna(gifts[mailed.people["label"]].mean()).to_numpy()
    cells, size = _cells(mailed.X, edges), np.prod([len(each) + 2 for each in edges.values()])
    prior = _PRIOR_PEOPLE * weights.mean()
    totals = np.bincount(cells, weights * given, size) + prior * np.average(given, weights=weights)
    return RfmCells(edges, (totals / (np.bincount(cells, weights, size) + prior)).tolist())


def _cells(X: pd.DataFrame, edges: dict[str, list[float]]) -> Ints:
    """A column's last band holds its missing values."""
    cells = np.zeros(len(X), dtype=np.intp)
    for name, cuts in edges.items():
        cells = cells * (len(cuts) + 2) + assign_bands(_values(X[name]), cuts)
    return cells


def _values(column: "pd.Series[Any]") -> "pd.Series[float]":
    return column.cat.codes.astype(float) if column.dtype == "category" else column
