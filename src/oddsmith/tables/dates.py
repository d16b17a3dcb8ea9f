"""Dates as people write them: 2020-04-03, 20200403, 3.4.2020, 4/3/20, 3 Apr 2020."""

import calendar
from datetime import date

import numpy as np
import pandas as pd

from oddsmith.arrays import Floats
from oddsmith.errors import InputError
from oddsmith.strings import contains, fullmatch, replace_each
from oddsmith.tables.numbers import SPACES

ORDERS = {"dmy": "%d %m", "mdy": "%m %d"}

_MONTHS = [name.lower() for name in calendar.month_name[1:]]
_GAP = f"[{SPACES}]"
_HALF_OF_DAY = rf"{_GAP}?[ap]\.?{_GAP}?m\.?"
_CLOCK = rf"\d\d?(:\d\d(:\d\d([.,]\d+)?)?({_HALF_OF_DAY})?|{_HALF_OF_DAY})"
_ZONE = rf"{_GAP}?\(?[a-z/_]*{_GAP}?([-+]\d\d?(:?\d\d)?)?\)?"
_TIME = rf"(t|,?{_GAP}+(at )?){_CLOCK}{_ZONE}$"
# A spreadsheet counts days from here.
_DAY_ZERO = pd.Timestamp("1899-12-30")
# In turn, these leave the parts of the date, with a space between each two.
_NORMALISING = {
    r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ": "",
    r"^(\d{4}[-/]\d\d?)$": r"\1-1",
    r"^((?:19|20)\d\d)(\d\d)(\d\d)$": r"\1-\2-\3",
    r"^(\d\d?)(\d\d)((?:19|20)\d\d)$": r"\1-\2-\3",
    r"(\d)(?:st|nd|rd|th)": r"\1",
    **{f"(?:{'|'.join(m[:n] for n in range(len(m), 2, -1))})": f" {m[:3]} " for m in _MONTHS},
    f"[-/.,{SPACES}]+": " ",
}


def readings(text: "pd.Series[str]") -> pd.DataFrame:
    """Each cell in months since 1900, with its day as a fraction, by each of the `ORDERS`."""
    codes, distinct = replace_each(text.fillna("").str.lower(), {_TIME: ""}).factorize()
    parts = replace_each(pd.Series(distinct), _NORMALISING).str.strip()
    parts = parts.where(contains(parts, r"\w \d"))  # pandas would read "today"
    if parts.isna().all():
        return pd.DataFrame(np.nan, codes, list(ORDERS))
    shared = _months(parts, "%Y %m %d", "%d %b %Y", "%b %d %Y", "%b %Y", "%d %b %y", "%b %d %y")
    by_order = {name: _months(parts, f"{form} %Y", f"{form} %y") for name, form in ORDERS.items()}
    return pd.DataFrame(by_order).apply(pd.Series.fillna, value=shared).iloc[codes]


def day_numbers(text: "pd.Series[str]") -> "pd.Series[str]":
    """The cells, with each of a spreadsheet's day numbers, such as 45383, spelt as a date.

    The latest must fall between 1990 and ten years from now. SAS and Stata count from 1960, and
    their recent days would otherwise pass for ones of sixty years before.
    """
    is_number = fullmatch(text.fillna(""), r"[1-9]\d{4}([.,]\d+)?")
    if not is_number.any():
        return text
    days = _DAY_ZERO + pd.to_timedelta(text[is_number].str[:5].astype(int), unit="D")
    if not 1990 <= days.max().year <= date.today().year + 10:
        return text
    spelt = text.copy()
    spelt[is_number] = days.to_numpy().astype("datetime64[D]").astype(str)
    return spelt


def as_days(months: Floats) -> Floats:
    """From the scale of `readings` to days since 1970."""
    whole = np.floor(np.nan_to_num(months))
    firsts = (np.datetime64("1900-01") + whole.astype(int)).astype("datetime64[D]").astype(float)
    return firsts + np.round((months - whole) * 31)


def day_of(text: str, name: str) -> int:
    """The days since 1970 of a date that the setting `name` gives."""
    try:
        return (date.fromisoformat(text) - date(1970, 1, 1)).days
    except ValueError:
        raise InputError(f'{name} cannot be "{text}". Write a day as 2020-12-31.') from None


def day_text(day: float) -> str:
    """The inverse of `day_of`. An unknown day is empty."""
    return "" if np.isnan(day) else str(np.datetime64(int(day), "D"))


def _months(parts: "pd.Series[str]", *forms: str) -> "pd.Series[float]":
    months, latest = pd.Series(np.nan, parts.index), date.today().year + 1
    for form in forms:
        if (unread := parts.where(months.isna())).isna().all():
            break
        day = pd.to_datetime(unread, format=form, errors="coerce").dt
        # Two digits mean the latest such year up to next year, since donors' dates are past.
        year = latest - (latest - day.year) % 100 if "%y" in form else day.year
        months = months.fillna(12 * (year - 1900) + day.month - 1 + (day.day - 1) / 31)
    return months
