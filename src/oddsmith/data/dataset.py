"""A past campaign: from its files, verified by their content, to people and their columns."""

import json
import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from oddsmith.arrays import Bools, Floats
from oddsmith.data.arms import GROUP, arms, mailed_of, rate_weights, weights_of
from oddsmith.data.columns import Column, from_records, infer_types, source_columns, transform
from oddsmith.data.ids import join_on_ids
from oddsmith.data.splits import is_training, persons_of
from oddsmith.errors import InputError
from oddsmith.files.atomic import StrPath, atomic_path
from oddsmith.files.stages import read_json, read_table
from oddsmith.tables.options import DETECT, ReadOptions
from oddsmith.tables.reading import read_columns
from oddsmith.tables.text_table import TextTable

logger = logging.getLogger(__name__)

# A wide table's training rows are copied only so many columns at a time.
_COLUMNS_AT_ONCE = 50


@dataclass(frozen=True)
class Dataset:
    """`people` says who each row is and how they answered, and `X` what was known beforehand.

    They are two tables, so that no user's column can clash with one of ours.
    """

    people: pd.DataFrame
    X: pd.DataFrame
    columns: list[Column]

    @classmethod
    def read(cls, paths: Mapping[str, Any]) -> Self:
        """From the stage files `people`, `numeric` and `columns`."""
        columns = from_records(read_json(paths["columns"])["columns"])
        people, X = read_table(paths["people"]), read_table(paths["numeric"])
        return cls(people, X.loc[people["person"]].reset_index(drop=True), columns)

    def names(self, role: str) -> list[str]:
        """The columns of X that have this role."""
        return [column.name for column in self.columns if role in column.roles]

    def subset(self, people: pd.DataFrame) -> Self:
        """Some of these people, who may have been given other parts."""
        places = pd.Index(self.people["person"]).get_indexer(pd.Index(people["person"]))
        is_everyone = np.array_equal(places, np.arange(len(self.X)))
        X = self.X if is_everyone else self.X.iloc[places].reset_index(drop=True)
        return replace(self, people=people.reset_index(drop=True), X=X)

    @property
    def training(self) -> Self:
        return self.subset(self.people[is_training(self.people)])

    @property
    def test(self) -> Self:
        return self.subset(self.people[~is_training(self.people)])

    @property
    def mailed(self) -> Self:
        mailed = mailed_of(self.people)
        return self if mailed.all() else self.subset(self.people[mailed])

    @property
    def controls(self) -> Self:
        """Those who were left unmailed at random."""
        return self.subset(self.people[~mailed_of(self.people)])


@dataclass(frozen=True)
class Source:
    """A file's name, and what settles how its cells are read."""

    name: str
    read_options: ReadOptions = DETECT
    semicolons: bool = False
    file_mark: str | None = None


@dataclass(frozen=True)
class Cells:
    """The selected columns as they were typed, and each of the people's `source`s."""

    table: pd.DataFrame
    sources: Mapping[str, Source]

    def write(self, path: StrPath) -> None:
        """As one Parquet file, whose metadata holds the sources."""
        stored = pa.Table.from_pandas(self.table, preserve_index=False)
        sources = json.dumps({role: asdict(source) for role, source in self.sources.items()})
        with atomic_path(path) as draft:
            pq.write_table(
                stored.replace_schema_metadata({**stored.schema.metadata, "sources": sources}),
                draft,
            )

    @classmethod
    def read(cls, path: StrPath) -> Self:
        table, stored = read_table(path), json.loads(pq.read_schema(path).metadata[b"sources"])
        sources = {
            role: Source(**each | {"read_options": ReadOptions(**each["read_options"])})
            for role, each in stored.items()
        }
        return cls(table, sources)


@dataclass(frozen=True)
class Layout:
    """Who a person is and how they answered, as a definition's keys of these names say.

    With no `label`, a gift is a yes.
    """

    label: str | None
    gift: str | None
    id: str | None = None
    value: float | None = None
    margin: float = 1.0
    weight: str | None = None
    response_rate: float | None = None
    control: Mapping[str, Any] | None = None

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> Self:
        return cls(**{each.name: settings[each.name] for each in fields(cls)})

    def design_columns(self, role: str) -> list[str]:
        """The columns of this file that say how its people were sampled and drawn."""
        if role not in ("train", "test"):
            return [GROUP] if is_results(role) else []
        return list(filter(None, [self.weight, self.control["column"] if self.control else None]))


def is_results(role: str) -> bool:
    """Whether a file is one that `oddsmith review` wrote."""
    return role.startswith("results")


def holds_outcomes(role: str, roles: Collection[str]) -> bool:
    """Whether a campaign's file says how people answered."""
    if role == "test":
        return "test_labels" not in roles
    return role in ("train", "test_labels") or is_results(role)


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
    table = read_columns(path, wanted, ReadOptions.of(described), name=name, key=layout.id)
    found: dict[str, float | None] = {"rows": len(table.cells), "columns": table.width}
    if labelled:
        positive, gifts = outcomes(table, layout)
        found |= {"positives": int(positive.sum()), "gift_total": round(np.nansum(gifts), 2)}
    require_expected(table, found, described)
    if layout.id:
        require_unique_ids(table, layout.id)
    return table


def require_expected(
    table: TextTable, found: Mapping[str, float | None], described: Mapping[str, Any]
) -> None:
    """Refuse a file whose counts or totals are not those that its definition `expect`s."""
    for fact, expected in described.get("expect", {}).items():
        if fact in found and found[fact] != expected:
            raise InputError(
                f"{table.name} is not the expected file: {fact} is {found[fact]:,}, not "
                f"{expected:,}. Get a whole copy, or give these files a definition of their own."
            )


def outcomes(table: TextTable, layout: Layout) -> tuple[Bools, Floats]:
    """Who gave, and how much. A donor's blank gift is unknown (NaN), never 0."""
    if not layout.gift:
        positive = table.labels(str(layout.label))
        return positive, np.where(positive, layout.value or 0.0, 0.0)
    gifts = table.numbers(layout.gift)
    positive = table.labels(layout.label) if layout.label else gifts > 0
    table.require(~(gifts < 0), layout.gift, "but a gift cannot be negative. Correct it.")
    table.require(
        positive | ~(gifts > 0), layout.gift, f'but "{layout.label}" says no. Correct one of them.'
    )
    gifts = np.nan_to_num(gifts, nan=layout.value) if layout.value else gifts
    return positive, np.where(positive, gifts, 0.0)


def require_unique_ids(table: TextTable, column: str) -> None:
    """Refuse a blank or repeated id."""
    ids = table.text(column)
    table.require((ids != "").to_numpy(), column, "but every row needs an id. Fill it in.")
    # A person entered twice could land in both the training and the calibration rows.
    refuse_repeated_ids(table, column)


def refuse_repeated_ids(table: TextTable, column: str) -> None:
    """The error names both rows."""
    ids = table.text(column)
    if (is_repeat := ids.duplicated() & (ids != "")).any():
        earlier = (ids == ids[is_repeat].iloc[0]).idxmax()
        cure = f"as an earlier row does, row {earlier:,}. Keep one of them."
        table.require(~is_repeat.to_numpy(), column, cure)


def select_columns(
    paths: Mapping[str, str],
    layout: Layout,
    columns: Sequence[str],
    files: Mapping[str, Mapping[str, Any]],
) -> tuple[pd.DataFrame, Cells]:
    """The people, with where each stood and how they answered, and their `columns` as typed.

    `paths` and the definition's `files` are keyed by role: train, and optionally test, test_labels
    and results. Each file of results is a later mailing, and the last of them is the test.
    """
    tables = {
        role: read_verified(
            Path(path),
            layout,
            labelled=holds_outcomes(role, paths),
            described=files.get(role, {}),
            columns=[*(() if role == "test_labels" else columns), *layout.design_columns(role)],
        )
        for role, path in paths.items()
    }
    answers = dict(tables)
    if "test_labels" in tables and layout.id:
        answers["test"] = _align(tables.pop("test_labels"), tables["test"], layout.id)
    parts = {role: _people(role, tables[role], answers[role], layout) for role in tables}
    if layout.response_rate:
        parts = _at_rate(parts, layout.response_rate)
    if later := [role for role in tables if is_results(role)]:
        sources = {role: f"{role} file" for role in later} | {"test": "earlier test"}
        sources |= {"train": "train", later[-1]: "test"}
        parts = {
            role: part.assign(
                source=sources[role],
                mailing=Path(tables[role if role in later else "train"].name).name,
            )
            for role, part in parts.items()
        }
        tables = {sources[role]: table for role, table in tables.items()}
    people = pd.concat(parts.values(), ignore_index=True)
    if "weight" in people:
        people["weight"] = people["weight"].fillna(1.0)
    cells = pd.concat([table.cells[list(columns)] for table in tables.values()], ignore_index=True)
    read = {
        role: Source(table.name, table.read_options, table.semicolons, table.file_mark)
        for role, table in tables.items()
    }
    return people.reset_index(names="person"), Cells(cells, read)


def map_to_numbers(
    people: pd.DataFrame, cells: Cells, columns: Sequence[Column], training: Bools
) -> Dataset:
    """Type what `select_columns` gave. Only the `training` rows decide each column's type."""

    def as_typed(source: str, chosen: Bools, some: Sequence[Column]) -> TextTable:
        rows = cells.table[source_columns(some)][chosen].set_axis(people["row"][chosen])
        return TextTable(cells=rows, **vars(cells.sources[source]))

    typed, persons, sources = list[Column](), persons_of(people[training]), people["source"]
    for first in range(0, len(columns), _COLUMNS_AT_ONCE):
        some = columns[first : first + _COLUMNS_AT_ONCE]
        typed += infer_types(some, as_typed("train", training, some), persons)
    parts = (
        transform(typed, as_typed(source, (sources == source).to_numpy(), typed))
        for source in sources.unique()
    )
    return Dataset(people, pd.concat(parts, ignore_index=True), typed)


def warn_of_another_sum(path: str, sha256: str, described: Mapping[str, Any]) -> None:
    """A definition's sums are not the publisher's, so a copy that differs is not refused."""
    name, known = Path(path).name, described.get("sha256", {})
    if known.get(name.lower(), sha256) != sha256:
        logger.warning(
            "%s has the SHA-256 %s, where other copies have %s. It passed the checks of its "
            "content, and is used.",
            *(path, sha256, known[name.lower()]),
        )


def _align(answers: TextTable, rows: TextTable, key: str) -> TextTable:
    """`answers` in the order of `rows`. Each key must be in both."""
    cure = "lacks. Use files that belong together."
    order = join_on_ids(rows, key, answers.text(key), f"which {answers.name} {cure}")
    answers.require(np.isin(range(len(answers.cells)), order), key, f"which {rows.name} {cure}")
    return replace(answers, cells=answers.cells.iloc[order])


def _people(source: str, rows: TextTable, answers: TextTable, layout: Layout) -> pd.DataFrame:
    positive, gifts = outcomes(answers, layout)
    place = {"source": source, "file": Path(rows.name).name, "row": rows.cells.index}
    outcome = {"label": positive, "gift": gifts * layout.margin}
    people = pd.DataFrame(place | outcome, index=rows.cells.index).join(arms(rows, layout.control))
    if layout.id:
        people.insert(0, "id", rows.cells[layout.id])
    if layout.weight in layout.design_columns(source):
        people["weight"] = rows.amounts(str(layout.weight))
    return people


def _at_rate(parts: dict[str, pd.DataFrame], rate: float) -> dict[str, pd.DataFrame]:
    """A test file is weighted too, unless its own rate shows that it was not sampled."""

    def weighted(people: pd.DataFrame) -> pd.DataFrame:
        responded, mailed = people["label"].to_numpy(), mailed_of(people)
        return people.assign(weight=rate_weights(responded, weights_of(people), mailed, rate))

    changed, seen = {"train": weighted(parts["train"])}, parts["train"]["label"].mean()
    if "test" in parts and abs((own := parts["test"]["label"].mean()) - seen) < abs(own - rate):
        changed["test"] = weighted(parts["test"])
    return parts | changed
