"""The plot style, and saving figures so that the same figure gives the same bytes."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from os import PathLike
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from oddsmith.errors import InputError
from oddsmith.files.atomic import StrPath, atomic_path

#: Okabe and Ito's palette: blue, vermilion, green, purple, orange, sky blue, black, yellow.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#F0E442")

# None leaves out a field that would otherwise hold the time of writing.
_METADATA: dict[str, dict[str, None]] = {
    ".pdf": {"CreationDate": None},
    ".png": {},
    ".svg": {"Date": None},
}


def style() -> AbstractContextManager[None]:
    """Use Oddsmith's matplotlib settings inside a `with` block. Create the figure inside it."""
    return matplotlib.rc_context(fname=Path(__file__).with_name("matplotlibrc"))


def save_figure(figure: Figure, paths: StrPath | Iterable[StrPath]) -> None:
    """Write a figure to one path or several, each whole or not at all, as PDF, PNG or SVG."""
    targets = [Path(paths)] if isinstance(paths, str | PathLike) else list(map(Path, paths))
    for target in targets:
        if target.suffix.lower() not in _METADATA:
            raise InputError(f"Cannot save a figure as {target}. End it in {', '.join(_METADATA)}.")
    with style():
        for target in targets:
            with atomic_path(target) as draft:
                figure.savefig(draft, metadata=_METADATA[target.suffix.lower()])
