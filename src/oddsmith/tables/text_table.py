"""Cells as they were typed, and their conversion with errors that name the cell."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from oddsmith.arrays import Bools, Floats
from oddsmith.checks import are_probabilities
from oddsmith.errors import InputError
from oddsmith.strings import as_strings, fullmatch
from oddsmith.tables import dates
from oddsmith.tables.cells import LIKE_THOUSANDS, fold_name
from oddsmith.tables.numbers import MARKS, plain_numbers, readings
from oddsmith.tables.options import DETECT, ReadOptions

# "." is how SAS, and so KDD'98, writes a missing number.
_BLANK = ("", ".")
NO_VALUE = (
    r"(?i)[.?]?|[<(\[#]?(na|n/a|n\.a\.|nan|nat|nil|none|null|missing|blank|empty)[])>!]?|\\n|#nv"
    r"|(0000[-/.]00[-/.]00|00[-/.]00[-/.]0000)([ t]00:00(:00(\.0+)?)?)?"
)
# An accountant's format pads the dash that stands for 0.
_PADDED_DASH = r"\s*[-\x{2013}]\s\s+"
_ANSWERS = {
    1: r"\+?1([.,]0*)?(e[-+]?0+)?|y|yes|t|true",
    0: r"0([.,]0*)?(e[-+]?0+)?|n|no|f|false",
    -1: r"-1([.,]0*)?(e[-+]?0+)?",
}


@dataclass(frozen=True, eq=False)
class TextTable:
    """Columns of a file. The index is the row number, as a spreadsheet shows it.

    A column that Oddsmith worked out itself holds numbers already.
    """

    name: str
    cells: pd.DataFrame
    width: int | None = None
    read_options: ReadOptions = DETECT
    # The rows that are a footer or a subtotal.
    left_out: Sequence[int] = ()
    # Where semicolons separate cells, 1.234 may well be over a thousand.
    semicolons: bool = False
    # The decimal mark of the file's columns that leave no doubt of it.
    file_mark: str | None = None
    # If these rows are one block of many: a column's cells in each, and what blocks have settled.
    whole: Callable[[str], Iterable["pd.Series[str]"]] | None = None
    settled: dict[tuple[str, str], Any] = field(default_factory=dict)

    def text(self, column: str) -> "pd.Series[str]":
        """The cells without padding."""
        return self.cells[column].str.strip(" \t\0\N{NO-BREAK SPACE}")

    def values(self, column: str) -> "pd.Series[str]":
        """The same, with a null for each cell that is blank or says NA or the like."""
        text = self.text(column)
        return text.mask(fullmatch(text, NO_VALUE))

    def numbers(self, column: str) -> Floats:
        """Finite numbers, with NaN where a cell has no value."""
        if self.cells[column].dtype == float:
            return self.cells[column].to_numpy()
        numbers = plain_numbers(self.cells[column])
        if numbers is not None and not np.isinf(numbers).any() and self._trusts_points(column):
            return numbers
        text = self.values(column)
        missing, numbers = text.isna().to_numpy(), plain_numbers(text)
        if numbers is None or not self._trusts_points(column):
            numbers = self._written_numbers(column, text)
        problem = "which is not a number. Correct it or leave it empty."
        self.require(np.isfinite(numbers) | missing, column, problem)
        return numbers

    def filled_numbers(self, column: str) -> Floats:
        """A number in every row."""
        numbers = self.numbers(column)
        self.require(~np.isnan(numbers), column, "but needs a number. Fill it in or drop the row.")
        return numbers

    def probabilities(self, column: str) -> Floats:
        """A number from 0 to 1 in every row."""
        numbers = self.filled_numbers(column)
        problem = "which is not a probability. Give 0 to 1, or a percentage with its sign."
        self.require(are_probabilities(numbers), column, problem)
        return numbers.clip(0, 1)

    def amounts(self, column: str) -> Floats:
        """A number of 0 or more in every row."""
        numbers = self.filled_numbers(column)
        self.require(numbers >= 0, column, "which cannot be negative. Correct it.")
        return numbers

    def labels(self, column: str) -> Bools:
        """True for 1, yes or true, or for the answer that the option `positive` names."""
        codes, distinct = self.text(column).factorize()
        words, positive = [fold_name(word) for word in distinct], self.read_options.positive
        if positive is None:
            signs = np.array([answer(word) for word in words])[codes]
            self.require(
                np.isin(signs, (1, 0 if (signs == 0).any() else -1)),
                column,
                "but a label is 0 or 1, -1 or 1, yes or no, or true or false. Correct it, or set "
                'the option "positive" to the label of those who responded.',
            )
            return signs == 1
        if fold_name(positive) not in words:
            raise InputError(
                f'{self.name}: column "{column}" never holds "{positive}". Set the option '
                f'"positive" to one of {list(distinct[:10])}.'
            )
        # A blank is a no only where nothing else is, as in a column of ticks.
        negative = next((word for word in words if word not in ("", fold_name(positive))), "")
        is_known = np.array([word in (fold_name(positive), negative) for word in words])[codes]
        self.require(
            is_known, column, f'which is neither "{positive}" nor "{negative}". Correct it.'
        )
        return np.array([word == fold_name(positive) for word in words])[codes]

    def months(self, column: str) -> Floats:
        """Dates as months since 1900, with NaN where a cell has no value."""
        text = dates.day_numbers(self.values(column))
        read, filled = dates.readings(text), text.notna().to_numpy()
        order = self.read_options.date_order or self._settle(column, read, dates.readings)
        months = read[order or "dmy"].to_numpy()
        problem = "which is not a date like the rest. Write it as 2020-12-31, or leave it empty."
        self.require(np.isfinite(months) == filled, column, problem)
        problem = 'whose day and month could be swapped. Set the option "date_order": dmy or mdy.'
        self.require((months == read[order or "mdy"].to_numpy()) | ~filled, column, problem)
        return months

    def days(self, column: str) -> Floats:
        """The same in days since 1970."""
        return dates.as_days(self.months(column))

    def mailing_month(self) -> float:
        """The option `as_of`, on the scale of `months`."""
        as_of = self.read_options.as_of or ""
        is_iso = re.fullmatch(r"\d{4}-\d\d-\d\d", as_of)
        month = dates.readings(as_strings([as_of]))["dmy"].item() if is_iso else np.nan
        if np.isnan(month):
            instead = f", not {as_of}" if as_of else ""
            raise InputError(
                f"{self.name}: dates count back from the day of the mailing. Set the option "
                f'"as_of" to that day, written as 2020-12-31{instead}.'
            )
        return month

    def ranks(self, column: str, levels: Sequence[str]) -> Floats:
        """Each cell's place in `levels`, from 1. A blank is NaN unless it is a level."""
        text = self.text(column)
        ranks = text.map({level: rank for rank, level in enumerate(levels, start=1)})
        self.require(
            (ranks.notna() | text.isin(_BLANK)).to_numpy(),
            column,
            f"which is not among its levels {list(levels)}. Correct it or add the level.",
        )
        return np.asarray(ranks, dtype=float)

    def require(self, valid: Bools, column: str, problem_and_cure: str) -> None:
        """Refuse the first row that is not `valid`."""
        if not valid.all():
            first = int(np.argmin(valid))
            raise InputError(
                f'{self.name}, row {self.cells.index[first]:,}: column "{column}" holds '
                f'"{self.cells[column].iloc[first][:80]}", {problem_and_cure}'
            )

    def _trusts_points(self, column: str) -> bool:
        """Whether cells that a program could have written mean what they would to it."""
        mark = self.read_options.decimal or self.settled.get((column, "point"))
        if mark or not (self.whole or self.semicolons or self.file_mark == "comma"):
            return mark != "comma"
        dotted = self.text(column)[self.cells[column].str.contains(".", regex=False)]
        if fullmatch(dotted, rf"{LIKE_THOUSANDS}|\.").all():
            return dotted.empty
        self.settled[column, "point"] = "point"
        return True

    def _written_numbers(self, column: str, text: "pd.Series[str]") -> Floats:
        """The whole column must keep to one decimal mark and one unit."""
        read = readings(text.mask(fullmatch(self.cells[column], _PADDED_DASH), "0"))
        mark = self.read_options.decimal or self._settle(column, read[list(MARKS)], readings)
        mark = mark or self.file_mark
        numbers = read[mark or "point"].to_numpy(copy=True)
        if not mark and np.isfinite(numbers[text.notna()]).all():
            in_doubt = (self.semicolons | text.str.contains(",")) & text.notna()
            self.require(
                (numbers == read["comma"].to_numpy()) | ~in_doubt.to_numpy(dtype=bool),
                column,
                "whose mark may be a decimal one or stand between thousands. Set the option "
                '"decimal" to point or comma.',
            )
        units = read["unit"]
        if unit := self.settled.get((column, "unit")) or next(filter(None, units.unique()), ""):
            self.settled[column, "unit"] = unit
            is_bare = (units == "").to_numpy() & ~((unit == "%") & (np.abs(numbers) > 1))
            problem = f'where other rows are in "{unit}". Use one unit throughout.'
            self.require((units == unit).to_numpy() | is_bare, column, problem)
        return numbers

    def _settle(
        self, column: str, read: pd.DataFrame, reader: Callable[["pd.Series[str]"], pd.DataFrame]
    ) -> str | None:
        """Which of two ways to `read` a column fits more cells, here or else in another block."""
        ways = list(read.columns)
        if (column, ways[0]) not in self.settled and not read[ways[0]].equals(read[ways[1]]):
            others = self.whole(column) if self.whole else ()
            blocks = (replace(self, cells=cells.to_frame(column)) for cells in others)
            fits = (
                each[ways].count()
                for each in chain([read], (reader(b.values(column)) for b in blocks))
            )
            self.settled[column, ways[0]] = next((n.idxmax() for n in fits if n.is_unique), None)
        return self.settled.get((column, ways[0]))


def answer(word: str) -> float:
    """1 for a yes, 0 or -1 for a no, and NaN for anything else."""
    return next((sign for sign, forms in _ANSWERS.items() if re.fullmatch(forms, word)), np.nan)
