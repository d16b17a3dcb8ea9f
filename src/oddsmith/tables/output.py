"""Write a user's table again with more columns: as text, xlsx or Parquet, by its suffix."""

import codecs
import logging
import re
import shutil
import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import accumulate, chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from oddsmith.errors import InputError
from oddsmith.files.atomic import atomic_path
from oddsmith.strings import STRING, as_strings, contains
from oddsmith.tables.cells import TEXT, as_arrow, as_text, as_texts, fold_name, widened
from oddsmith.tables.grid import Block
from oddsmith.tables.lines import lines
from oddsmith.tables.reading import TableFile
from oddsmith.tables.unpacking import COMPRESSIONS

logger = logging.getLogger(__name__)

Columns = Mapping[str, np.ndarray]
Blocks = Iterable[tuple[Block, Columns]]

_SHEET_ROWS, _SHEET_COLUMNS, _SHEET_CHARACTERS, _SHEET_DIGITS = 2**20, 2**14, 32_767, 15
# The `escape` of openpyxl misses some control characters, and text that looks like an escape.
_NEEDS_ESCAPE = re.compile(r"[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_FRACTION = re.compile(r"^\D*\d+([.,])(\d\d?|\d{4,})\D*$")
_BLOCKS_AT_ONCE, _ROWS_A_BLOCK = 2, 50_000


def write_with(
    source: TableFile, blocks: Blocks, path: Path | None, *, without: Iterable[str] = ()
) -> None:
    """The blocks of `source`, each with its added columns, to `path` or to standard output."""
    header, dropped = source.header, list(map(source.place, without))
    if dropped:
        header = [name for place, name in enumerate(header) if place not in dropped]
        blocks = ((block.drop(columns=dropped), added) for block, added in blocks)
    if path and path.suffix.lower() == ".xlsx":  # counting is far quicker than writing
        for rows in accumulate(map(len, source.blocks())):
            _require_room(path, rows, len(source.header))
    blocks = iter(blocks)
    _, added = first = next(blocks)
    if taken := [name for name in added if fold_name(name) in map(fold_name, header)]:
        raise InputError(f'{source.name} already has a column "{taken[0]}". Rename or remove it.')
    grid, decimal = source.grid, source.read_options.decimal
    if grid.separator and not decimal:
        # New numbers follow the file's own. A file without fractions goes by its separator.
        cells = (cell for row in grid.top[source.header_row :] for cell in row)
        marks = Counter(match[1] for match in map(_FRACTION.search, cells) if match)
        decimal = "comma" if (marks[","] > marks["."] if marks else grid.separator == ";") else None
    names = [*header, *added]
    _write(names, chain([first], blocks), path, grid.separator, decimal, grid.encoding != "utf-8")


def spread(source: TableFile, added: Columns) -> Blocks:
    """The blocks of `source`, each with its part of whole columns."""
    start = 0
    for block in source.blocks():
        yield block, {name: column[start : start + len(block)] for name, column in added.items()}
        start += len(block)


def write_list(table: pd.DataFrame, path: Path | None) -> None:
    """A table of ours, which holds users' text. Its first column is text."""
    first, *others = table.columns
    if path and path.suffix.lower() == ".xlsx":
        _require_room(path, *table.shape)
    parts = (table.iloc[at : at + _ROWS_A_BLOCK] for at in range(0, len(table) or 1, _ROWS_A_BLOCK))
    blocks = (
        (part[[first]].astype(STRING), {name: part[name].to_numpy() for name in others})
        for part in parts
    )
    words = table.select_dtypes(exclude=["number", "bool"])
    texts = map(as_strings, (table.columns, *(cells for _, cells in words.items())))
    has_accents = any(contains(each, r"[^\x00-\x7f]").any() for each in texts)
    _write(list(table.columns), blocks, path, ",", None, has_accents)


def _write(
    names: list[str],
    blocks: Blocks,
    path: Path | None,
    separator: str,
    decimal: str | None,
    needs_mark: bool,
) -> None:
    suffixes = [suffix.lower() for suffix in path.suffixes] if path else []
    if suffixes and suffixes[-1] in (".zip", ".xls", ".xlsb", ".ods"):
        raise InputError(f"Cannot write {path}. End it in .csv, .tsv, .xlsx, .parquet or .csv.gz.")
    if path and suffixes[-1:] == [".parquet"]:
        _write_parquet(names, blocks, path, is_text=bool(separator))
    elif path and suffixes[-1:] == [".xlsx"]:
        _write_sheet(names, blocks, path)
    else:
        if ".tsv" in suffixes or not separator or (".csv" in suffixes and separator in "\t| "):
            separator = "\t" if ".tsv" in suffixes else ","
        with _byte_stream(path) as stream:
            if path and needs_mark:  # without it, Excel would not take the file for UTF-8
                stream.write(codecs.BOM_UTF8)
            _write_text(names, blocks, stream, separator, decimal)


@contextmanager
def _byte_stream(path: Path | None) -> Iterator[IO[bytes]]:
    """Standard output gets all rows or none, so that no pipe passes on half a list."""
    if path:
        opener = COMPRESSIONS.get(path.suffix.lower(), open)
        with atomic_path(path) as draft, opener(draft, "wb") as stream:
            yield stream
        return
    with TemporaryFile() as spool:
        yield spool
        spool.seek(0)
        shutil.copyfileobj(spool, sys.stdout.buffer)


def _write_text(
    names: list[str], blocks: Blocks, stream: IO[bytes], separator: str, decimal: str | None
) -> None:
    def made(block: Block, added: Columns) -> tuple[pa.Buffer, int]:
        texts = [as_texts(column, decimal) for _, column in block.items()]
        return lines([*texts, *added.values()], separator, decimal)

    def parts() -> Iterator[tuple[pa.Buffer, int]]:
        yield lines([pa.array([name], TEXT) for name in names], separator, decimal)
        # Arrow releases Python's lock, so lines are made while the next block is read.
        with ThreadPoolExecutor(_BLOCKS_AT_ONCE) as pool:
            waiting: deque[Future[tuple[pa.Buffer, int]]] = deque()
            for block in blocks:
                waiting.append(pool.submit(made, *block))
                if len(waiting) > _BLOCKS_AT_ONCE:
                    yield waiting.popleft().result()
            yield from map(Future.result, waiting)

    guarded = 0
    for text, count in parts():
        stream.write(text)
        guarded += count
    if guarded:
        logger.warning(
            "An apostrophe now precedes %s of the cells, which a spreadsheet would run as "
            "formulas. xlsx and Parquet keep them as typed.",
            f"{guarded:,}",
        )


def _write_sheet(names: list[str], blocks: Blocks, path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")

    def cell(value: Any) -> Any:
        if value is None or _fits_a_cell(value):
            return value
        text = _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", as_text(value))
        if len(text) > _SHEET_CHARACTERS:
            raise InputError(f"{path} cannot hold the cell {text[:40]!r}. Write CSV or Parquet.")
        typed = WriteOnlyCell(sheet, text)
        typed.data_type = "s"  # not a formula, even if it starts with =
        return typed

    with atomic_path(path) as draft:
        try:
            sheet.append(list(map(cell, names)))
            for block, added in blocks:
                _require_room(path, len(block), len(names))
                own = (c if c.dtype == object else widened(c).to_pylist() for _, c in block.items())
                for row in zip(*own, *(each.tolist() for each in added.values()), strict=True):
                    sheet.append(list(map(cell, row)))
        finally:
            sheet.close()
        book.save(draft)


def _require_room(path: Path, rows: int, columns: int) -> None:
    if rows >= _SHEET_ROWS or columns > _SHEET_COLUMNS:
        raise InputError(f"{path} is too large for a sheet. Write CSV or Parquet.")


def _fits_a_cell(value: Any) -> bool:
    """A spreadsheet would round a long id, and has no time zones."""
    if isinstance(value, int | Decimal):
        return len(Decimal(value).as_tuple().digits) <= _SHEET_DIGITS or value % 1 != 0
    return isinstance(value, float | date | time | timedelta) and not getattr(value, "tzinfo", None)


def _write_parquet(names: list[str], blocks: Blocks, path: Path, *, is_text: bool) -> None:
    """Columns keep the types of a Parquet source, and are otherwise text."""
    from pyarrow.parquet import ParquetWriter

    def batch(block: Block, added: Columns) -> Any:
        columns = [
            as_texts(each).cast(pa.string()) if is_text or each.dtype == object else as_arrow(each)
            for _, each in block.items()
        ]
        return pa.record_batch([*columns, *map(pa.array, added.values())], names)

    batches = (batch(*block) for block in blocks)
    first = next(batches)
    with atomic_path(path) as draft, ParquetWriter(draft, first.schema) as writer:
        for each in chain([first], batches):
            writer.write_batch(each)
