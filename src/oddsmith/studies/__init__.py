"""A folder for each study. docs/architecture.md says how to add one.

analysis.py       `measure(job)` for each unit of work, and `summarise(measured)` over them all
figures.py        a function for each figure, from `Results` to a matplotlib figure
report.md.jinja   the prose; a report.py may shape tables for it
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Job:
    """One `unit` of work, such as a problem or a seed, with its files by name.

    Only `fit` has `outputs`, which it writes itself. `code` is the hash of the code that it runs.
    """

    unit: str
    inputs: Mapping[str, Any]
    plan: Mapping[str, Any]
    outputs: Sequence[str] = ()
    code: str = ""
