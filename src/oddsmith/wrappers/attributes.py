"""Turn a table of numeric and categorical columns into numbers, and weigh its columns."""

from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import entr

from oddsmith.arrays import Floats, Ints
from oddsmith.errors import InputError, suggest
from oddsmith.numerics.bins import assign_bins, equal_count_edges

# For each column, the names of its categories, or None if it is numeric.
Categories = list[list[str] | None]

_GAIN_BINS = 10


def as_table(X: Any) -> pd.DataFrame:
    """X with one type a column."""
    if sparse.issparse(X):
        raise InputError("X is sparse, and similarity needs dense rows. Pass X.toarray().")
    if not isinstance(X, pd.DataFrame):
        # Left to itself, numpy turns the numbers in a list of mixed rows into strings.
        X = np.asarray(X, dtype=object if isinstance(X, list | tuple) else None)
        if X.ndim != 2:
            raise InputError(f"X has shape {X.shape}. Reshape your data to rows and columns.")
    return pd.DataFrame(X)


def find_categories(table: pd.DataFrame, categorical: Sequence[int | str] | None) -> Categories:
    """A column is categorical if `categorical` or its type says so, or it holds no number."""
    named = _column_positions(table, categorical)
    categories: Categories = []
    for position, (_, column) in enumerate(table.items()):
        if position in named or _is_categorical(column):
            categories.append(sorted({_category_name(value) for value in column.dropna().unique()}))
        else:
            categories.append(None)
    return categories


def encode(table: pd.DataFrame, categories: Categories) -> Floats:
    """Numbers as they are and categories by position. Missing and unseen values become NaN."""
    encoded = np.empty(table.shape)
    for position, ((_, column), names) in enumerate(zip(table.items(), categories, strict=True)):
        encoded[:, position] = _numbers(column) if names is None else _codes(column, names)
    return encoded


def gain_ratio(values: Floats, is_categorical: bool, classes: Ints, weights: Floats) -> float:
    """The share of a column's entropy that is information about the class, from 0 to 1."""
    known = ~np.isnan(values)
    distinct, levels = np.unique(values[known], return_inverse=True)
    if not is_categorical:
        weight = np.bincount(levels, weights[known]).astype(np.float64)
        levels = assign_bins(values[known], equal_count_edges(distinct, weight, _GAIN_BINS))
    joint = np.zeros((levels.max(initial=0) + 2, classes.max() + 1))
    np.add.at(joint, (levels, classes[known]), weights[known])
    np.add.at(joint[-1], classes[~known], weights[~known])
    joint /= joint.sum()
    own_entropy = entr(joint.sum(axis=1)).sum()
    gain = own_entropy + entr(joint.sum(axis=0)).sum() - entr(joint).sum()
    return float(gain / own_entropy) if gain > 1e-12 else 0.0


def _column_positions(table: pd.DataFrame, columns: Sequence[int | str] | None) -> set[int]:
    names = table.columns.tolist()
    positions = set()
    for column in [] if columns is None else [columns] if isinstance(columns, str) else columns:
        if isinstance(column, str) and column in names:
            positions.add(names.index(column))
        elif isinstance(column, str):
            raise InputError(
                f"categorical names {column!r}, which X lacks. {suggest(column, map(str, names))}"
            )
        elif _is_position(column, len(names)):
            positions.add(int(column))
        else:
            raise InputError(
                f"categorical holds {column!r}. Give column names, "
                f"or positions from 0 to {len(names) - 1}."
            )
    return positions


def _is_position(value: object, count: int) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and 0 <= int(value) < count


def _is_categorical(column: "pd.Series[Any]") -> bool:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return True
    if column.dtype.kind in "biufcmM":
        return False
    return not any(isinstance(value, Real) for value in column.dropna())


def _category_name(value: Any) -> str:
    """A gap turns a column of whole numbers into floats, and 3.0 must still match 3."""
    if isinstance(value, Real | np.bool_) and float(value).is_integer():
        return str(int(value))  # type: ignore[arg-type]
    return str(value)


def _codes(column: "pd.Series[Any]", names: list[str]) -> Floats:
    code_of = {name: code for code, name in enumerate(names)}
    found, distinct = pd.factorize(column)
    codes = [code_of.get(_category_name(value), np.nan) for value in distinct]
    # factorize marks a missing value with -1, which picks the last entry.
    return np.array([*codes, np.nan])[found]


def _numbers(column: "pd.Series[Any]") -> Floats:
    if column.dtype.kind in "mM":
        origin = pd.Timedelta(0) if column.dtype.kind == "m" else pd.Timestamp(0, tz=column.dt.tz)
        column = (column - origin.as_unit("s")).dt.total_seconds()
    elif column.dtype.kind not in "biuf":
        for row, (value, known) in enumerate(zip(column, column.notna(), strict=True)):
            if known and not isinstance(value, Real | np.bool_):
                raise InputError(
                    f"X, row {row}: column {column.name!r} holds {value!r}, which is not a real "
                    "number. Correct it, or name the column in categorical."
                )
    numbers = column.to_numpy(dtype=np.float64, na_value=np.nan)
    if len(infinite := np.flatnonzero(np.isinf(numbers))):
        raise InputError(
            f"X, row {infinite[0]}: column {column.name!r} holds {numbers[infinite[0]]}. "
            "Correct it or make it NaN."
        )
    return numbers
