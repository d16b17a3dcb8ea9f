"""Cells as they were typed, and their conversion with errors that name the cell."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from oddsmith.arrays import Bools, Floats
from oddsmith.errors import InputError

# "." is how SAS, and so KDD'98, writes a missing number.
_MISSING = ("", ".")


@dataclass(frozen=True, eq=False)
class TextTable:
    """Columns of a file. The index is the row number, with the header as row 1."""

    name: str
    cells: pd.DataFrame
    width: int | None = None

    def text(self, column: str) -> "pd.Series[str]":
        """The cells without padding."""
        return self.cells[column].str.strip(" \t\0")

    def numbers(self, column: str) -> Floats:
        """Finite numbers, with NaN where a cell is blank."""
        text = self.text(column)
        numbers = pd.to_numeric(text, errors="coerce").to_numpy(dtype=float)
        self.require(
            np.isfinite(numbers) | text.isin(_MISSING).to_numpy(),
            column,
            "which is not a number. Correct it or leave it empty.",
        )
        return numbers

    def ranks(self, column: str, levels: Sequence[str]) -> Floats:
        """Each cell's place in `levels`, from 1. A blank is NaN unless it is a level."""
        text = self.text(column)
        ranks = text.map({level: rank for rank, level in enumerate(levels, start=1)})
        self.require(
            (ranks.notna() | text.isin(_MISSING)).to_numpy(),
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
                f'"{self.cells[column].iloc[first]}", {problem_and_cure}'
            )
