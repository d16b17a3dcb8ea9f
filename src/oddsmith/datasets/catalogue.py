"""The public problems of config/problems.yaml: where each comes from, and what it must hold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from oddsmith.checks import require_choice


@dataclass(frozen=True, kw_only=True)
class Copy:
    """One form of a data set: its files, how to read them, and their expected content."""

    files: Sequence[str] = ()
    urls: Sequence[str] = ()
    # The address of OpenML's description, which gives that of the file.
    described_at: str | None = None
    package: str | None = None
    # The arguments of scikit-learn's make_classification, for a synthetic set.
    generate: Mapping[str, Any] = field(default_factory=dict)

    separator: str = ","
    skip: int = 0
    drop: Sequence[int] = ()
    label: int = -1
    categorical: bool = False

    attributes: int = 0
    classes: Sequence[int] = ()
    sample: int | None = None


@dataclass(frozen=True)
class Entry:
    """A problem. Without `positive`, it keeps the classes of its source."""

    source: str
    local: Copy
    remote: Copy | None
    positive: Sequence[str]

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        """Undo `asdict`, whose result Snakemake can compare from run to run."""
        remote = Copy(**fields["remote"]) if fields["remote"] else None
        return cls(fields["source"], Copy(**fields["local"]), remote, fields["positive"])


def look_up(problem: str, catalogue: Mapping[str, Any]) -> Entry:
    """The entry of a problem or a source, in the content of problems.yaml."""
    require_choice(problem, "A problem", [*catalogue["problems"], *catalogue["sources"]])
    derived = catalogue["problems"].get(problem, {"source": problem, "positive": []})
    described = dict(catalogue["sources"][derived["source"]])
    local, openml, urls = (described.pop(key, {}) for key in ("local", "openml", "download"))
    shared, remote = Copy(**described), None
    if openml:
        address = f"{catalogue['openml']}/{openml}"
        remote = replace(shared, files=[f"openml-{openml}.arff"], described_at=address)
    elif urls:
        remote = replace(shared, files=[url.rpartition("/")[2] for url in urls], urls=urls)
    local = {"files": [local]} if isinstance(local, str) else local
    return Entry(derived["source"], replace(shared, **local), remote, derived["positive"])
