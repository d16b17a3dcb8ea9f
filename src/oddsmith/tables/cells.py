"""Cells of any type as text, in a form that cannot be misread."""

import re
import unicodedata
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

LIKE_THOUSANDS = r"[-+]?[1-9]\d{0,2}\.\d{3}"
TEXT = pa.large_string()


def fold_name(name: str) -> str:
    """A name without its letter case, stray spaces, or the way its accents are encoded."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def as_text(value: Any, decimal: str | None = None) -> str:
    """One cell as it would be typed."""
    if value is None or value != value:
        return ""
    if isinstance(value, bytes):
        text = value.decode(errors="replace")
        return text if text.isprintable() and text.encode() == value else value.hex()
    if not isinstance(value, float | Decimal):
        return str(value)
    text = str(value).removesuffix(".0")
    if re.fullmatch(LIKE_THOUSANDS, text):
        text += "0"
    return text.replace(".", ",") if decimal == "comma" else text


def as_texts(column: "pd.Series[Any]", decimal: str | None = None) -> pa.Array:
    """The same for a column: Python's values from a sheet, or else Arrow's."""
    if column.dtype == object:
        return pa.array([v if type(v) is str else as_text(v, decimal) for v in column], TEXT)
    cells = widened(column)
    if cells.type in (TEXT, pa.string()) or pa.types.is_integer(cells.type):
        return cells.cast(TEXT).fill_null("")
    if cells.type != pa.float64():
        return pa.array([as_text(value, decimal) for value in cells.to_pylist()], TEXT)
    numbers = cells.to_numpy(zero_copy_only=False)
    # Python and Arrow start to use exponents at different sizes.
    extreme = (numbers != 0) & ((abs(numbers) < 1e-4) | (abs(numbers) >= 1e10))
    spelt = pa.array([as_text(number, decimal) for number in numbers[extreme].tolist()], TEXT)
    return pc.replace_with_mask(number_texts(numbers, decimal), extreme, spelt)


def as_arrow(column: "pd.Series[Any]") -> pa.Array:
    """A column that pandas keeps in Arrow's form, in one piece."""
    cells = pa.array(column)
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells


def widened(column: "pd.Series[Any]") -> pa.Array:
    """The same, with a 32-bit 0.1 as 0.1, and not as 0.10000000149."""
    cells = as_arrow(column)
    return cells.cast(TEXT).cast(pa.float64()) if cells.type == pa.float32() else cells


def number_texts(numbers: np.ndarray, decimal: str | None) -> pa.Array:
    """The shortest text that reads back as each number. 1.234 gets a 0, so as not to be 1,234."""
    texts = pa.array(numbers, from_pandas=True).cast(TEXT).fill_null("")
    if (abs(numbers) >= 1).any():
        in_doubt = pc.match_substring_regex(texts, f"^{LIKE_THOUSANDS}$")
        texts = replaced(texts, in_doubt, joined(texts.filter(in_doubt), "0"))
    return pc.replace_substring(texts, ".", ",") if decimal == "comma" else texts


def joined(*parts: pa.Array | str, separator: str = "") -> pa.Array:
    """Texts end to end, row by row."""
    typed = [pa.scalar(p, TEXT) if isinstance(p, str) else p for p in (*parts, separator)]
    return pc.binary_join_element_wise(*typed)


def replaced(texts: pa.Array, mask: pa.Array, others: pa.Array) -> pa.Array:
    """`texts` with `others` in the places of `mask`."""
    return pc.replace_with_mask(texts, mask, others) if len(others) else texts


def content(texts: pa.Array) -> pa.Buffer:
    """All the bytes of a column. To search them at once is far faster than cell by cell."""
    _, offsets, data = texts.buffers()
    start, end = np.frombuffer(offsets, np.int64)[[texts.offset, texts.offset + len(texts)]]
    return data[start:end]


def holds_any(texts: pa.Array, characters: str) -> bool:
    """Whether any cell has one of these characters."""
    data = content(texts).to_pybytes()
    return any(character.encode() in data for character in characters)


def holds_letters(texts: pa.Array) -> bool:
    """False for cells of digits and marks alone, whose bytes all come before "A"."""
    return bool(np.frombuffer(content(texts), np.uint8).max(initial=0) >= ord("A"))


def may_hold_words(cells: "pd.Series[Any]") -> bool:
    """Parquet's numbers and times hold none, and are slow to spell out."""
    if not isinstance(cells.dtype, pd.ArrowDtype):
        return True
    kind = cells.dtype.pyarrow_dtype
    others = pa.types.is_primitive, pa.types.is_decimal, pa.types.is_nested
    return not any(is_one(kind) for is_one in others)
