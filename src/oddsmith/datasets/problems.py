"""Read a public problem from ARFF, plain tables or an image cube, and check its content."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from oddsmith.columns import FEATURE
from oddsmith.datasets.catalogue import Copy, Entry
from oddsmith.errors import InputError
from oddsmith.files.unpacking import open_bytes

_ATTRIBUTE = re.compile(rb"""@attribute\s+(?:'[^']*'|"[^"]*"|[^\s{]+)\s*(\{)?""", re.IGNORECASE)
_PLAIN_ROWS: dict[str, Any] = {
    "header": None,
    "skipinitialspace": True,
    "na_values": ["?", "NA", ""],
    "keep_default_na": False,
}


def read_problem(paths: Sequence[Path], entry: Entry) -> pd.DataFrame:
    """The attributes, numeric or categorical, and a `label` that counts classes from 0.

    `paths` holds the local files, or the one folder of a download. Of two classes, 1 is the
    positive one, or else the rarer.
    """
    copy = entry.local
    if entry.remote and paths and paths[0].is_dir():
        copy, paths = entry.remote, [paths[0] / name for name in entry.remote.files]
    attributes, classes = _generate(copy) if copy.generate else read_verified(paths, copy)
    commonest_first = (
        classes.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    )
    if unknown := sorted({*entry.positive} - {*commonest_first.index}):
        raise InputError(f'{paths[0]} has no row of the class "{unknown[0]}". Replace it.')
    places = commonest_first.index.get_indexer(pd.Index(classes))
    labels = classes.isin(entry.positive).to_numpy() if entry.positive else places
    label = pd.Series(labels, name="label", dtype=np.intp)
    table = pd.concat([attributes.add_prefix(FEATURE), label], axis="columns")
    if copy.sample and copy.sample < len(table):
        table = table.sample(copy.sample, random_state=0)
    return table.reset_index(drop=True)


def read_verified(
    paths: Sequence[Path], copy: Copy, name: str = ""
) -> tuple[pd.DataFrame, "pd.Series[str]"]:
    """The attributes and classes, if their shape and counts are those of `copy`."""
    name = name or " with ".join(map(str, paths))
    try:
        if paths[0].suffix == ".mat":
            table = _read_scene(*paths)
        else:
            table = pd.concat([_read_table(path, copy) for path in paths], ignore_index=True)
        # Adult's test file ends each label with a full stop.
        classes = table.pop(table.columns[copy.label]).astype(str).str.rstrip(". ")
    except (EOFError, IndexError, OSError, ValueError) as error:
        raise InputError(f"{name} cannot be read ({str(error).strip()}). Replace it.") from None
    attributes = table.drop(columns=list(copy.drop))
    found = attributes.shape[1], classes.value_counts(dropna=False).tolist()
    if found != (copy.attributes, list(copy.classes)):
        raise InputError(
            f"{name} has {found[0]} attributes and classes of {found[1][:30]} rows, where the data "
            f"set has {copy.attributes} and {list(copy.classes)}. Replace it."
        )
    names = attributes.columns if copy.categorical else attributes.select_dtypes(exclude="number")
    for column in names:
        attributes[column] = attributes[column].astype(str).astype("category")
    return attributes, classes


def _read_table(path: Path, copy: Copy) -> pd.DataFrame:
    with open_bytes(path, str(path)) as stream:
        plain = {"sep": copy.separator, "skiprows": copy.skip}
        layout = _read_arff_header(stream) if ".arff" in path.suffixes else plain
        return pd.read_csv(stream, **_PLAIN_ROWS, **layout)


def _read_arff_header(stream: IO[bytes]) -> dict[str, Any]:
    """Options that let pandas read the rest. scipy's reader is far too slow for Covertype."""
    types: list[type] = []
    for line in map(bytes.strip, stream):
        if attribute := _ATTRIBUTE.match(line):
            types.append(str if attribute[1] else float)
        elif line.lower() == b"@data":
            return {"dtype": dict(enumerate(types)), "quotechar": "'", "comment": "%"}
    raise ValueError("it has no @data line")


def _read_scene(cube_path: Path, truth_path: Path) -> pd.DataFrame:
    """The spectrum and class of each pixel that has a class."""
    from scipy.io import loadmat
    from scipy.io.matlab import MatReadError

    try:
        cube, truth = (list(loadmat(path).values())[-1] for path in (cube_path, truth_path))
    except MatReadError as error:
        raise ValueError(error) from None
    return pd.DataFrame(np.column_stack([cube[truth > 0], truth[truth > 0]]).astype(int))


def _generate(copy: Copy) -> tuple[pd.DataFrame, "pd.Series[str]"]:
    from sklearn.datasets import make_classification

    features, labels = make_classification(**copy.generate)
    return pd.DataFrame(features), pd.Series(labels).astype(str)
