"""Read one file of a campaign and verify it by its content."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from oddsmith.arrays import Bools, Floats
from oddsmith.errors import InputError
from oddsmith.files.conventions import Conventions
from oddsmith.files.tables import read_columns
from oddsmith.files.text_table import TextTable


@dataclass(frozen=True)
class Layout:
    """The columns of who a person is and how they answered. With no `label`, a gift is a yes."""

    label: str | None
    gift: str
    id: str | None = None


def holds_outcomes(role: str, roles: Collection[str]) -> bool:
    """Whether a campaign's file says how people answered."""
    return role in ("train", "test_labels") or (role == "test" and "test_labels" not in roles)


def read_verified(
    path: Path,
    layout: Layout,
    *,
    labelled: bool,
    described: Mapping[str, Any],
    columns: Sequence[str] = (),
    name: str | None = None,
) -> TextTable:
    """Read the file as its definition `described` it, with the counts and totals it `expect`s."""
    wanted = [*([layout.id] if layout.id else []), *columns]
    if labelled:
        wanted += filter(None, [layout.label, layout.gift])
    table = read_columns(path, wanted, Conventions.of(described), name=name)
    found: dict[str, float | None] = {"rows": len(table.cells), "columns": table.width}
    if labelled:
        positive, gifts = outcomes(table, layout)
        found |= {"positives": int(positive.sum()), "gift_total": round(np.nansum(gifts), 2)}
    for fact, expected in described.get("expect", {}).items():
        if fact in found and found[fact] != expected:
            raise InputError(
                f"{table.name} is not the expected file: {fact} is {found[fact]:,}, not "
                f"{expected:,}. Get a whole copy, or give these files a definition of their own."
            )
    if layout.id:
        require_unique_ids(table, layout.id)
    return table


def outcomes(table: TextTable, layout: Layout) -> tuple[Bools, Floats]:
    """Who gave, and how much. A donor's blank gift is unknown (NaN), never 0."""
    gifts = table.numbers(layout.gift)
    positive = table.labels(layout.label) if layout.label else gifts > 0
    table.require(~(gifts < 0), layout.gift, "but a gift cannot be negative. Correct it.")
    table.require(
        positive | ~(gifts > 0), layout.gift, f'but "{layout.label}" says no. Correct one of them.'
    )
    return positive, np.where(positive, gifts, 0.0)


def require_unique_ids(table: TextTable, column: str) -> None:
    """Refuse a blank or repeated id."""
    ids = table.text(column)
    table.require((ids != "").to_numpy(), column, "but every row needs an id. Fill it in.")
    # A person entered twice could land in both the training and the calibration rows.
    table.require(~ids.duplicated().to_numpy(), column, "as an earlier row does. Keep one of them.")
