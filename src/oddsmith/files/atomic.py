"""Write a file whole or not at all."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

StrPath = str | PathLike[str]


@contextmanager
def atomic_path(path: StrPath) -> Iterator[Path]:
    """Yield a draft path beside `path`, which replaces it only if the block ends without error.

    The draft keeps the suffix, since writers choose their format by it.
    """
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".draft-{secrets.token_hex(4)}-{target.name}")
    try:
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def copy_file(source: StrPath, target: StrPath) -> None:
    """Copy a file's content."""
    with atomic_path(target) as draft:
        shutil.copyfile(source, draft)


def write_text(text: str, path: StrPath) -> None:
    """Write UTF-8 text with Unix line ends."""
    with atomic_path(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")
