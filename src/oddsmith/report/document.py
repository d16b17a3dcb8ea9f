"""The parts of a document. All text in them is plain text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from oddsmith.report.table import Table

# The verdicts on a claim, which a page sets in colour.
HOLDS, FAILS, CANNOT_TELL = "holds", "fails", "cannot tell"


@dataclass(frozen=True)
class Picture:
    """A figure, by the name of its files."""

    name: str
    caption: str


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Links:
    """The text for each relative path."""

    texts: Mapping[str, str]


# A string is a paragraph.
Block = str | Heading | Bullets | Links | Table | Picture


@dataclass(frozen=True)
class Section:
    heading: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Document:
    """`notice` stands above everything else."""

    title: str
    subtitle: str
    notice: str = ""
    sections: list[Section] = field(default_factory=list)
