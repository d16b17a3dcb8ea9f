"""Look for a data set's files in folders."""

import os
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

_COMPRESSIONS = ("", ".zip", ".gz", ".bz2", ".xz")


def find_file(names: Sequence[str], folders: Sequence[Path]) -> Path | None:
    """The first of `names`, compressed or not and in any letter case, at or below `folders`.

    An earlier folder wins, and within it the file nearest the top.
    """
    wanted = {name.casefold() + suffix for name in names for suffix in _COMPRESSIONS}
    for folder in folders:
        if exact := [folder / name for name in names if (folder / name).is_file()]:
            return exact[0]
        matches = [path for path in _files_below(folder) if path.name.casefold() in wanted]
        if matches:
            return min(matches, key=lambda path: (len(path.parts), path))
    return None


def package_folders(package: str | None) -> list[Path]:
    """Where an installed package keeps its files, found without running any of its code."""
    spec = find_spec(package) if package else None
    return [Path(folder) for folder in (spec and spec.submodule_search_locations) or ()]


def _files_below(folder: Path) -> Iterator[Path]:
    visited = set()
    for parent, subfolders, files in os.walk(folder, followlinks=True):
        real = Path(parent).resolve()
        if real in visited:  # a link that leads back up
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        yield from (Path(parent, name) for name in files)
