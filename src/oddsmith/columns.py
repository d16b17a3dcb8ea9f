"""How a stage table marks the job of each column, so that no user's name can clash with ours."""

import pandas as pd

from oddsmith.arrays import Floats

AS_TYPED = "raw:"
FEATURE = "x:"
FURTHER = "f:"
GIFT_INPUT = "g:"
EXPECTED_GIFT = "gift:"
PROBABILITY = "p:"
MAIL = "mail:"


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
