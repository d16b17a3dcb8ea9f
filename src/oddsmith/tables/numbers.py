"""Numbers as people write them: 1234.5, 1,234.50, 1.234,5 €, (12), 7%."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from oddsmith.arrays import Floats
from oddsmith.strings import STRING, as_strings, contains, fullmatch, replace_each
from oddsmith.tables.cells import TEXT, as_texts, holds_any

SPACES = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
_GAPS = f"'\N{RIGHT SINGLE QUOTATION MARK}{SPACES}"
_MINUS = ["-", "\N{MINUS SIGN}"]
_SIGN = f"[{''.join(_MINUS)}+]?"
_DASH = "[-\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}]"
_CURRENCY = r"[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|CAD|AUD|NZD|JPY|CNY|INR|SEK|NOK|DKK|PLN|CZK|kr\.?|zł"
_CELL = (
    rf"^(?P<open>\(?)(?P<sign>{_SIGN})(?P<before>(?:{_CURRENCY})?)[{SPACES}]*(?P<inner>{_SIGN})"
    rf"(?P<digits>[0-9.,](?:[0-9.,{_GAPS}]*[0-9.,])?)(?P<power>(?:[eE][-+]?[0-9]+)?)"
    rf"[{SPACES}]*(?P<after>(?:{_CURRENCY}|%)?)(?P<close>\)?)$"
)
# Accountants write no money as a dash, whole money as 12,- and a loss as $(12) or 12.50-.
_ACCOUNTING = {
    rf"^({_CURRENCY})[{SPACES}]*{_DASH}$": r"\1 0",
    rf"^{_DASH}[{SPACES}]*({_CURRENCY})$": r"0 \1",
    rf"(\d[.,]){_DASH}+": r"\1",
    rf"^({_CURRENCY})[{SPACES}]*\(": r"(\1",
    rf"^(.*\d)[{SPACES}]?{_DASH}([{SPACES}]*(?:{_CURRENCY})?)$": r"-\1\2",
}
# East Asian keyboards type wide forms of ASCII's characters.
_FROM_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~"))}
# The decimal mark, and the mark between thousands.
MARKS = {"point": (".", ","), "comma": (",", ".")}
_ROWS_AT_ONCE = 250_000


def plain_numbers(text: "pd.Series[str]") -> Floats | None:
    """The values, if every cell is a number as a program writes it. A gap is NaN."""
    cells = pa.array(text)
    if pc.any(is_empty := pc.equal(cells, "")).as_py():
        cells = pc.if_else(is_empty, None, cells)
    try:
        return np.array(pc.cast(cells, pa.float64()))
    except pa.ArrowInvalid:
        return None


def readings(text: "pd.Series[str]") -> pd.DataFrame:
    """Each cell's `unit`, and its value with a decimal `point` and `comma`, or NaN for none."""
    starts = range(0, len(text), _ROWS_AT_ONCE)
    return pd.concat([_readings(text.iloc[start : start + _ROWS_AT_ONCE]) for start in starts])


def likeliest_numbers(text: "pd.Series[str]") -> Floats:
    """The values by the mark that fits most cells, and NaN for any cell that is no number."""
    plain = plain_numbers(text)
    if plain is not None:
        return plain
    read = readings(text.str.strip())[list(MARKS)]
    return read[read.count().idxmax()].to_numpy()


def shared_mark(block: pd.DataFrame, *, is_text: bool) -> str | None:
    """The decimal mark of the columns of numbers that leave no doubt of it, if they agree."""
    found = set[str]()
    for _, column in block.items():
        texts = as_texts(column) if is_text or column.dtype == object else pa.array([], TEXT)
        # A sheet's own numbers get a point from us, which says nothing of its text.
        for name in (MARKS.keys() if is_text else {"comma"}) - found:
            mark = MARKS[name][0]
            telling = rf"^\D*(0[{mark}]\d+|\d.*[{mark}](\d\d?|\d{{4,}}))\D*$"
            if not holds_any(texts, mark):
                continue
            if (first := pc.index(pc.match_substring_regex(texts, telling), True).as_py()) >= 0:
                near = as_strings(texts[max(first - 50, 0) : first + 50]).str.strip()
                if readings(near[near.str.contains(r"\d")])[name].notna().all():
                    found.add(name)
    return found.pop() if len(found) == 1 else None


def _readings(text: "pd.Series[str]") -> pd.DataFrame:
    if contains(text, "[\N{FULLWIDTH DIGIT ZERO}-\N{FULLWIDTH DIGIT NINE}]").any():
        text = text.str.translate(_FROM_FULL_WIDTH)
    if contains(text, rf"{_DASH}(?:\D|$)|.\(").any():
        text = replace_each(text, _ACCOUNTING)
    matches = pa.chunked_array([pc.extract_regex(pa.array(text), _CELL)])
    if matches.null_count == len(text):
        return pd.DataFrame({"unit": as_strings([""] * len(text)), **dict.fromkeys(MARKS, np.nan)})
    parts = pa.Table.from_struct_array(matches).to_pandas(types_mapper=lambda _: STRING).fillna("")
    signs, unit = parts["open"] + parts["sign"] + parts["inner"], parts["before"] + parts["after"]
    is_whole = (
        (signs.str.len() <= 1)
        & ((parts["open"] == "") == (parts["close"] == ""))
        & ((parts["before"] == "") | (parts["after"] == ""))
    )
    divisor = np.where(signs.isin(["(", *_MINUS]), -1, 1) * np.where(unit == "%", 100, 1)
    values = {}
    for name, (decimal, group) in MARKS.items():
        gap = f"[{group}{_GAPS}]"
        # In India, the groups before the last have two digits.
        whole = rf"(\d+|[1-9]\d{{0,2}}({gap}\d{{3}})+|[1-9]\d?({gap}\d\d)+{gap}\d{{3}})"
        fits = is_whole & fullmatch(parts["digits"], rf"{whole}([{decimal}]\d*)?|[{decimal}]\d+")
        plain = replace_each(parts["digits"], {gap: "", f"[{decimal}]": "."})
        values[name] = plain_numbers((plain + parts["power"]).where(fits)) / divisor
    return pd.DataFrame({"unit": unit, **values})
