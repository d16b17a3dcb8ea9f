"""Which rows are not people: empty ones, and footers, told by their shape in any language."""

import re
from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from oddsmith.arrays import Bools, Floats
from oddsmith.strings import as_strings, fullmatch
from oddsmith.tables.cells import as_texts, holds_any
from oddsmith.tables.grid import Block
from oddsmith.tables.numbers import likeliest_numbers

LONGEST_FOOTER = 10
ID_NAME = re.compile(r"(?i:(^|[^a-z])(id|key|no|nr|number|ref)\.?$|^id[^a-z])|I[dD]$")

_ROWS_COMPARED, _ROWS_OF_A_PATTERN = 1000, 10
# An id that a program gave: one word, with a digit or an at sign.
_CODE = r"[^\s:(]*[\d@][^\s:(]*"
_LIKE_A_NUMBER = r"\D*\d[^\pL]*([eE][-+]?\d+)?\D*"
_FRACTION = r"[-+]?\d*[.,]\d+([eE][-+]?\d+)?"


def is_empty(block: Block) -> Bools:
    """True for each row with nothing but spaces in it."""
    empty = np.ones(len(block), dtype=bool)
    for place in block.columns:
        cells = as_texts(block[place] if empty.all() else block[place][empty])
        empty[empty] = pc.or_(pc.equal(cells, ""), pc.utf8_is_space(cells))
        if not empty.any():
            break
    return empty


def is_subtotal(block: Block, key: int) -> Bools:
    """True for a row anywhere with a phrase for its id, and a gap that no row with a code has."""
    ids = as_texts(block[key])
    if not holds_any(ids, " :"):
        return np.zeros(len(block), dtype=bool)
    stripped = as_strings(ids).str.strip()
    coded = fullmatch(stripped, _CODE).to_numpy()
    odd = stripped.str.contains("[ :]").to_numpy() & (coded.mean() > 0.5)
    if odd.any():
        usual = (_texts(block[coded].tail(_ROWS_COMPARED)) != "").all()
        odd[odd] = (_texts(block[odd]).loc[:, usual] == "").any(axis="columns")
    return odd


def footer_length(
    block: Block, key: int, has_ids: bool, above: Callable[[int, int], Floats]
) -> int:
    """How many of the file's last rows are a footer. They are judged against the rows before.

    The column `key` holds ids if `has_ids`, and may otherwise. `above(place, row)` gives all of a
    column's numbers above a row.
    """
    texts = _texts(block.tail(_ROWS_COMPARED))
    first = max(len(texts) - LONGEST_FOOTER, 1)
    numbers = cache(lambda at: likeliest_numbers(as_strings(texts[at])))
    earlier = cache(lambda at: above(at, texts.index[first]))

    def is_footer(start: int, place: int) -> bool:
        def total_signs(at: int) -> int:
            def whole() -> Floats:
                return np.concatenate([earlier(at), numbers(at)[first:start]])

            return _total_signs(numbers(at)[place], numbers(at)[:start], whole)

        return _is_footer(texts.iloc[place], texts.iloc[:start], key, has_ids, total_signs)

    starts = range(first, len(texts)) if texts.shape[1] > 1 else ()
    footers = (
        n for n in starts if all(is_footer(n, at) for at in range(len(texts) - 1, n - 1, -1))
    )
    return len(texts) - next(footers, len(texts))


def _is_footer(
    row: "pd.Series[str]",
    people: pd.DataFrame,
    key: int,
    has_ids: bool,
    total_signs: Callable[[int], int],
) -> bool:
    ids, label, filled = people[key], row[key], people.to_numpy() != ""
    is_numeric = fullmatch(ids, _FRACTION).any()
    has_codes = fullmatch(ids, _CODE).mean() >= 0.9 and not is_numeric
    if has_codes and re.fullmatch(_CODE, label) and _form(label) in {*ids.map(_form)}:
        return False
    is_key = has_ids or (has_codes and len(ids) >= _ROWS_OF_A_PATTERN)
    if not label and is_key and (ids != "").all() and ids.is_unique:
        return True
    cells, is_odd = row[row != ""], has_codes and not re.fullmatch(_CODE, label)
    is_words = len(cells) == 1 and (is_odd or re.search(r"[^\W\d].*[ :]|: ", cells.iloc[0]))
    if is_words and (filled.sum(axis=1) > 1).all():
        return True
    # Any one of these signs may be chance, as with a last person named Sum.
    signs = [
        bool(label) and (is_odd or (is_numeric and not re.fullmatch(r"[-+\d.,eE]+", label))),
        bool(re.search(r"[:(]| \d|\d ", label)) and not ids.str.contains(r"[:(]| \d|\d ").any(),
        is_odd and " " in label and not ids.str.contains(" ").any(),
        (filled.all(axis=0) & (row == "").to_numpy()).any(),
    ]
    numbers = cells.index[fullmatch(cells, _LIKE_A_NUMBER)]
    return sum(map(bool, signs)) + sum(map(total_signs, numbers)) >= 2


def _total_signs(value: float, recent: Floats, above: Callable[[], Floats]) -> int:
    """1 if the cell is its column's sum, and 2 if there are too many terms for a coincidence."""
    # A sum of amounts exceeds each of them, and no refunds further up would halve a run of gifts.
    # That spares most files a second reading.
    recent = np.nan_to_num(recent)
    is_run = (recent >= 0).all()
    if not abs(value) > max(np.abs(recent).max(initial=0), recent.sum() / 2 if is_run else 0):
        return 0
    terms = np.nan_to_num(above())
    if not np.isclose(value, terms.sum(), rtol=1e-4, atol=0.005):
        return 0
    return 2 if np.count_nonzero(terms) >= 4 else 1


def _form(text: str) -> str:
    return re.sub(r"[^\W_]+", "a", text)


def _texts(block: Block) -> pd.DataFrame:
    columns = {at: pc.utf8_trim_whitespace(as_texts(block[at])).to_pylist() for at in block.columns}
    return pd.DataFrame(columns, block.index, dtype=object)
