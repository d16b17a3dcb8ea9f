"""Find a data set's files in folders, or download them from a mirror that has a good copy."""

import logging
import os
import queue
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

import requests

from oddsmith.errors import InputError
from oddsmith.files.atomic import atomic_path

logger = logging.getLogger(__name__)

_CHUNK_BYTES = 1 << 18
_STALL_SECONDS = 30
_RETRY_PAUSES = (1.0, 4.0)
_COMPRESSIONS = ("", ".zip", ".gz", ".bz2", ".xz")


def download(
    urls: Sequence[str],
    target: Path,
    verify: Callable[[Path, str], object],
    *,
    retry_pauses: Sequence[float] = _RETRY_PAUSES,
) -> None:
    """Try each address in turn, and all of them again after each pause.

    `verify(draft, url)` raises InputError for a bad copy, which then never reaches `target`.
    """
    failures = {}
    for pause in (0, *retry_pauses):
        time.sleep(pause)
        for url in urls:
            try:
                with atomic_path(target) as draft:
                    _fetch(url, draft)
                    verify(draft, url)
            except InputError as error:
                failures[url] = str(error)
            except requests.RequestException as error:
                failures[url] = f"{url}: {_describe(error)}"
            else:
                return
            logger.warning("%s", failures[url])
    raise InputError(
        f"No mirror served a good copy of {target.name} in {len(retry_pauses) + 1} tries:\n  "
        + "\n  ".join(failures.values())
        + "\nTry again later, or fetch it yourself and name its folder: --config data_dir=FOLDER"
    )


def any_reachable(urls: Sequence[str], *, seconds: float = 5) -> bool:
    """Whether any address starts to serve something other than a web page within `seconds`."""
    answers: queue.Queue[bool] = queue.Queue()
    for url in urls:
        # Timeouts do not cover name lookup, so the probes run in threads that can be left behind.
        threading.Thread(target=_probe, args=(url, seconds, answers), daemon=True).start()
    deadline = time.monotonic() + seconds
    try:
        return any(answers.get(timeout=max(0, deadline - time.monotonic())) for _ in urls)
    except queue.Empty:
        return False


def _probe(url: str, seconds: float, answers: "queue.Queue[bool]") -> None:
    try:
        with requests.get(url, stream=True, timeout=seconds) as response:
            start = next(response.iter_content(64), b"").strip()
            answers.put(response.ok and bool(start) and not start.startswith(b"<"))
    except requests.RequestException:
        answers.put(False)


def _fetch(url: str, path: Path) -> None:
    with requests.get(url, stream=True, timeout=_STALL_SECONDS) as response:
        response.raise_for_status()
        size = response.headers.get("Content-Length", "")
        of_total = f" of {int(size) / 1e6:.1f}" if size.isdecimal() else ""
        with path.open("wb") as stream:
            for chunk in response.iter_content(_CHUNK_BYTES):
                stream.write(chunk)
                logger.info("%.1f%s MB from %s", stream.tell() / 1e6, of_total, url)


def _describe(error: requests.RequestException) -> str:
    if error.response is not None:
        return f"the server answered {error.response.status_code} {error.response.reason}"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the transfer was cut off"
    if isinstance(error, requests.exceptions.SSLError):
        return "no secure connection could be made"
    if isinstance(error, requests.ConnectionError | requests.Timeout):
        return "no answer"
    return str(error)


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
