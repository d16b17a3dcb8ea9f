"""Read a comma-separated file, compressed or not, and keep every cell as typed."""

import bz2
import csv
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from oddsmith.errors import InputError, suggest
from oddsmith.files.text_table import TextTable

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def read_delimited(path: Path, columns: Sequence[str], *, name: str | None = None) -> TextTable:
    """Read `columns`, in memory proportional to them alone. Errors call the file `name`."""
    name = name or str(path)
    try:
        with open_bytes(path, name) as stream:
            header = _read_header(stream, name)
            _require_columns(columns, header, name)
            cells = _read_rows(stream, header, columns, name)
    except (OSError, EOFError, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{name} cannot be read ({error}). Get a whole copy of it.") from None
    return TextTable(name, cells, width=len(header))


@contextmanager
def open_bytes(path: Path, name: str) -> Iterator[IO[bytes]]:
    """The content of a file, unpacked if its suffix says so."""
    suffix = path.suffix.lower()
    if suffix != ".zip":
        with _OPENERS.get(suffix, open)(path, "rb") as stream:
            yield stream
        return
    with zipfile.ZipFile(path) as archive:
        # macOS adds hidden files to the archives that it makes.
        members = [
            member.filename
            for member in archive.infolist()
            if not member.is_dir() and not PurePosixPath(member.filename).name.startswith(".")
        ]
        if len(members) != 1:
            raise InputError(f"{name} holds {len(members)} files, not one table. Unzip it first.")
        with archive.open(members[0]) as stream:
            yield stream


def _read_header(stream: IO[bytes], name: str) -> list[str]:
    line = stream.readline().decode("utf-8-sig", errors="replace").strip()
    if not line:
        raise InputError(f"{name} has no header in its first row. Put the column names there.")
    if line.lower().startswith(("<!doctype", "<html")):
        raise InputError(f"{name} is a web page, not a table. Get the data file itself.")
    try:
        return [column.strip() for column in next(csv.reader([line]))]
    except csv.Error:
        raise InputError(f"{name} is not comma-separated text. Save it as UTF-8 CSV.") from None


def _require_columns(columns: Sequence[str], header: list[str], name: str) -> None:
    for column in columns:
        if column not in header:
            raise InputError(f'{name} has no column "{column}". {suggest(column, header[:500])}')
        if header.count(column) > 1:
            raise InputError(f'{name} has more than one column "{column}". Rename the others.')


def _read_rows(
    stream: IO[bytes], header: list[str], columns: Sequence[str], name: str
) -> pd.DataFrame:
    ragged = []

    def refuse(row: Any) -> str:
        ragged.append(row)
        return "error"

    try:
        table = pa.csv.read_csv(
            stream,
            pa.csv.ReadOptions(column_names=header, use_threads=False),
            pa.csv.ParseOptions(newlines_in_values=True, invalid_row_handler=refuse),
            pa.csv.ConvertOptions(
                include_columns=list(dict.fromkeys(columns)),
                column_types=dict.fromkeys(columns, pa.string()),
            ),
        )
    except pa.ArrowInvalid as error:
        if not ragged:
            raise InputError(
                f"{name} cannot be read ({error}). Save it as UTF-8 CSV with at least one row."
            ) from None
        raise InputError(
            f"{name}, row {ragged[0].number + 1:,}: {ragged[0].actual_columns} cells, but the "
            f"header has {len(header)}. Mend the row, or get a whole copy if the file is cut off."
        ) from None
    cells: pd.DataFrame = table.to_pandas()
    return cells.set_axis(pd.RangeIndex(2, len(cells) + 2))
