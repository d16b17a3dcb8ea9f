"""Columns of text that behave alike under pandas 2 and 3: held in Arrow, with NaN for a gap."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

# This is pandas 3's "str". In pandas 2 that name gives Python objects, and a gap becomes "nan".
STRING: Any = (
    pd.StringDtype("pyarrow_numpy")
    if pd.__version__.startswith("2.2.")
    else pd.StringDtype("pyarrow", na_value=np.nan)
)


def as_strings(values: Any, index: Any = None) -> "pd.Series[str]":
    """Each value as text. Missing ones stay missing."""
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return pd.Series(STRING.__from_arrow__(values), index, copy=False)
    column = values if isinstance(values, pd.Series) else pd.Series(values, index, dtype=object)
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object)
    return column.astype(STRING)


def fullmatch(text: "pd.Series[str]", pattern: str) -> "pd.Series[bool]":
    """False for a gap. pandas 2 would anchor only the first and last of a pattern's choices."""
    return contains(text, f"^(?:{pattern})$")


def contains(text: "pd.Series[str]", pattern: str) -> "pd.Series[bool]":
    """False for a gap. pandas would first parse the pattern in Python, which is slow."""
    found = pc.match_substring_regex(pa.array(as_strings(text)), pattern)
    return pd.Series(np.array(found.fill_null(False)), text.index)


def replace_each(text: "pd.Series[str]", replacements: Mapping[str, str]) -> "pd.Series[str]":
    """Replace each pattern in turn."""
    cells = pa.array(as_strings(text))
    for pattern, replacement in replacements.items():
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    return as_strings(cells, text.index)
