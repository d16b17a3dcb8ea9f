"""Gather the columns that a study uses into one table of people."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from oddsmith.columns import AS_TYPED
from oddsmith.datasets.reading import Layout, outcomes, read_verified
from oddsmith.files.text_table import TextTable


def select_columns(
    paths: Mapping[str, str],
    layout: Layout,
    columns: Sequence[str],
    expect: Mapping[str, Mapping[str, float]],
) -> pd.DataFrame:
    """One row a person: where the row stood, its outcome, and `columns` as typed.

    `paths` and `expect` are keyed by role: train, and optionally test and test_labels.
    """
    tables = {
        role: read_verified(
            Path(path),
            layout,
            labelled=role != "test" or "test_labels" not in paths,
            expect=expect.get(role, {}),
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
    return pd.concat(people, ignore_index=True)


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
    return TextTable(answers.name, answers.cells.iloc[order])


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
