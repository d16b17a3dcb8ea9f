"""How a stage table marks the job of each column, so that no user's name can clash with ours."""

from collections.abc import Collection, Iterable

import pandas as pd

from oddsmith.arrays import Floats

AS_TYPED = "raw:"
FEATURE = "x:"
FURTHER = "f:"
GIFT_INPUT = "g:"
EXPECTED_GIFT = "gift:"
PROBABILITY = "p:"
MAIL = "mail:"

_EQUALS = " = "


def indicator(column: str, category: str) -> str:
    """The name of the 0 or 1 that says whether `column` holds `category`."""
    return column + _EQUALS + category


def columns_behind(inputs: Iterable[str], known: Collection[str]) -> list[str]:
    """The `known` names that these inputs are, or are indicators of, each once."""
    longest_first = sorted(known, key=len, reverse=True)
    found = (
        next(name for name in longest_first if (each + _EQUALS).startswith(name + _EQUALS))
        for each in inputs
    )
    return list(dict.fromkeys(found))


def marked(rows: pd.DataFrame, mark: str) -> pd.DataFrame:
    """The columns that carry `mark`, under their own names."""
    names = [name for name in rows.columns if name.startswith(mark)]
    return rows[names].rename(columns=lambda name: name.removeprefix(mark))


def feature_matrix(rows: pd.DataFrame) -> Floats:
    """The features, one row a person."""
    return marked(rows, FEATURE).to_numpy(dtype=float)


def about_people(rows: pd.DataFrame, **results: Floats) -> pd.DataFrame:
    """Who each row is and how they answered, with `results` in place of the marked columns."""
    return rows[[name for name in rows.columns if ":" not in name]].assign(**results)
