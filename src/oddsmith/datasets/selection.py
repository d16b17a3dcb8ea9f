"""Gather the columns that a study uses into one table of people."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pandas as pd

from oddsmith.columns import AS_TYPED, marked
from oddsmith.datasets.reading import Layout, holds_outcomes, outcomes, read_verified
from oddsmith.files.conventions import Conventions
from oddsmith.files.text_table import TextTable


def select_columns(
    paths: Mapping[str, str],
    layout: Layout,
    columns: Sequence[str],
    files: Mapping[str, Mapping[str, Any]],
) -> pd.DataFrame:
    """One row a person: where the row stood, its outcome, and `columns` as typed.

    `paths` and the definition's `files` are keyed by role: train, and optionally test and
    test_labels.
    """
    tables = {
        role: read_verified(
            Path(path),
            layout,
            labelled=holds_outcomes(role, paths),
            described=files.get(role, {}),
            columns=() if role == "test_labels" else columns,
        )
        for role, path in paths.items()
    }
    people = [_people("train", tables["train"], tables["train"], layout, columns)]
    if "test" in tables:
        answers = test = tables["test"]
        if "test_labels" in tables and layout.id:
            answers = _align(tables["test_labels"], test, layout.id)
        people.append(_people("test", test, answers, layout, columns))
    selected = pd.concat(people, ignore_index=True)
    selected.attrs = {
        role: {"name": table.name, "semicolons": table.semicolons, **asdict(table.conventions)}
        for role, table in tables.items()
    }
    return selected


def as_typed(people: pd.DataFrame, source: str) -> TextTable:
    """The cells of one file, from what `select_columns` gave."""
    about, rows = people.attrs[source], people[people["source"] == source].set_index("row")
    return TextTable(
        about["name"],
        marked(rows, AS_TYPED),
        conventions=Conventions.of(about),
        semicolons=about["semicolons"],
    )


def fingerprint(path: str) -> dict[str, str | int]:
    """Where a file was read, its size and its SHA-256."""
    with Path(path).open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
    return {"path": path, "bytes": Path(path).stat().st_size, "sha256": digest}


def _align(answers: TextTable, rows: TextTable, key: str) -> TextTable:
    """`answers` in the order of `rows`. Each key must be in both."""
    for table, other in ((rows, answers), (answers, rows)):
        table.require(
            table.text(key).isin(other.text(key)).to_numpy(),
            key,
            f"which {other.name} lacks. Use files that belong together.",
        )
    order = pd.Index(answers.text(key)).get_indexer(pd.Index(rows.text(key)))
    return replace(answers, cells=answers.cells.iloc[order])


def _people(
    source: str, rows: TextTable, answers: TextTable, layout: Layout, columns: Sequence[str]
) -> pd.DataFrame:
    positive, gifts = outcomes(answers, layout)
    people = pd.DataFrame(
        {"source": source, "row": rows.cells.index, "label": positive, "gift": gifts},
        index=rows.cells.index,
    )
    if layout.id:
        people.insert(0, "id", rows.cells[layout.id])
    return people.join(rows.cells[list(columns)].add_prefix(AS_TYPED))
