"""Where each public problem's files come from in this run, and which cannot be had."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from oddsmith.data.download import any_reachable, find_file, package_folders
from oddsmith.data.problems import Copy, Entry, look_up
from oddsmith.pipeline.schemas import read_yaml

DOWNLOADS = "data/raw/problems"


class ProblemSource:
    """Local files win over a download. Only a problem that is asked for touches the network."""

    def __init__(
        self, catalogue: Path, folders: Sequence[Path], *, offline: bool, may_probe: bool = True
    ) -> None:
        self._catalogue, self._folders = read_yaml(catalogue), folders
        self._offline, self._may_probe = offline, may_probe
        self._answering: dict[str, bool] = {}

    def entry(self, problem: str) -> Entry:
        return look_up(problem, self._catalogue)

    def not_downloaded(self) -> list[str]:
        """The sources that a download rule may make. Those at hand must never be replaced."""
        return [name for name in self._catalogue["sources"] if not Path(DOWNLOADS, name).exists()]

    def paths(self, problem: str) -> list[str]:
        """The local files, or else the folder of the download."""
        entry = self.entry(problem)
        local = self._find(entry.local)
        return [f"{DOWNLOADS}/{entry.source}"] if local is None else local

    def absent(self, problems: Sequence[str]) -> dict[str, str]:
        """Why each problem that cannot be had is missing."""
        reasons = {problem: self._obstacle(self.entry(problem)) for problem in problems}
        return {problem: reason for problem, reason in reasons.items() if reason}

    def available(self, problems: Sequence[str]) -> list[str]:
        absent = self.absent(problems)
        return [problem for problem in problems if problem not in absent]

    def _find(self, copy: Copy) -> list[str] | None:
        folders = [*self._folders, *package_folders(copy.package)]
        found = [find_file([name], folders) for name in copy.files]
        return list(map(str, found)) if all(found) else None

    def _obstacle(self, entry: Entry) -> str:
        if Path(DOWNLOADS, entry.source).exists() or self._find(entry.local) is not None:
            return ""
        missing = f"data_dir has no {' and '.join(entry.local.files)}"
        if not entry.remote:
            return missing
        if self._offline:
            return f"{missing}, and offline is on"
        url = entry.remote.described_at or entry.remote.urls[0]
        host = urlsplit(url).netloc
        if host not in self._answering:
            self._answering[host] = self._may_probe and any_reachable([url])
        return "" if self._answering[host] else f"{missing}, and {host} did not answer"
