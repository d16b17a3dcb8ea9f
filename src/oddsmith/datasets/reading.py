"""Read one file of a campaign and verify it by its content."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from oddsmith.arrays import Bools, Floats
from oddsmith.errors import InputError
from oddsmith.files.delimited import read_delimited
from oddsmith.files.text_table import TextTable


@dataclass(frozen=True)
class Layout:
    """The columns that say who a person is and how they answered."""

    label: str
    gift: str
    id: str | None = None


def read_verified(
    path: Path,
    layout: Layout,
    *,
    labelled: bool,
    expect: Mapping[str, float],
    columns: Sequence[str] = (),
    name: str | None = None,
) -> TextTable:
    """Read the file, and refuse it unless its counts and totals are those in `expect`."""
    wanted = [*([layout.id] if layout.id else []), *columns]
    if labelled:
        wanted += [layout.label, layout.gift]
    table = read_delimited(path, wanted, name=name)
    found: dict[str, float | None] = {"rows": len(table.cells), "columns": table.width}
    if labelled:
        positive, gifts = outcomes(table, layout)
        found |= {"positives": int(positive.sum()), "gift_total": round(np.nansum(gifts), 2)}
    for fact, expected in expect.items():
        if fact in found and found[fact] != expected:
            raise InputError(
                f"{table.name} is not the expected file: {fact} is {found[fact]:,}, not "
                f"{expected:,}. Get a whole copy, or give these files a definition of their own."
            )
    if layout.id:
        _require_unique_ids(table, layout.id)
    return table


def outcomes(table: TextTable, layout: Layout) -> tuple[Bools, Floats]:
    """Who gave, and how much. A donor's blank gift is unknown (NaN), never 0."""
    labels, gifts = table.numbers(layout.label), table.numbers(layout.gift)
    table.require(np.isin(labels, (0, 1)), layout.label, "but a label is 0 or 1. Correct it.")
    positive = labels == 1
    table.require(~(gifts < 0), layout.gift, "but a gift cannot be negative. Correct it.")
    table.require(
        positive | ~(gifts > 0), layout.gift, f'but "{layout.label}" is 0. Correct one of them.'
    )
    return positive, np.where(positive, gifts, 0.0)


def _require_unique_ids(table: TextTable, column: str) -> None:
    ids = table.text(column)
    table.require((ids != "").to_numpy(), column, "but every row needs an id. Fill it in.")
    # A person entered twice could land in both the training and the calibration rows.
    table.require(~ids.duplicated().to_numpy(), column, "as an earlier row does. Keep one of them.")
