"""Download a public problem from OpenML or its publisher."""

import hashlib
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from oddsmith.datasets.catalogue import Copy
from oddsmith.datasets.download import download
from oddsmith.datasets.problems import read_verified
from oddsmith.errors import InputError


def fetch(copy: Copy, folder: Path) -> None:
    """Create `folder` with the files of `copy`, only once they have all proved good."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".draft-", dir=folder.parent) as scratch:
        draft = Path(scratch, folder.name)
        urls, md5 = list(copy.urls), None
        if copy.described_at:
            description = Path(scratch, f"the description of {folder.name}")
            download([copy.described_at], description, _read_description)
            url, md5 = _read_description(description, copy.described_at)
            urls = [url]
        *earlier, last = (draft / name for name in copy.files)

        def verify(path: Path, url: str) -> None:
            if md5 and hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest() != md5:
                raise InputError(f"{url} does not have the checksum that OpenML gives for it.")
            read_verified([*earlier, path], copy, name=" with ".join(urls))

        for url, target in zip(urls, earlier, strict=False):
            download([url], target, lambda *_: None)  # it can be read only with the last
        download(urls[-1:], last, verify)
        draft.rename(folder)


def _read_description(path: Path, url: str) -> tuple[str, str]:
    try:
        description = json.loads(path.read_bytes())["data_set_description"]
        return description["url"], description["md5_checksum"]
    except (KeyError, TypeError, ValueError):
        raise InputError(f"{url} is not OpenML's description of a data set.") from None
