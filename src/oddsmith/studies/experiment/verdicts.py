"""A claim, put to the numbers."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from oddsmith.report.document import CANNOT_TELL, FAILS, HOLDS
from oddsmith.stats.ranks import signed_rank

# Five data sets that all agree would do so by chance one time in sixteen. Fewer settle nothing.
_FEWEST_SETS = 5


def over_data_sets(
    claim: str,
    measure: str,
    values: ArrayLike,
    *,
    below: float | None = None,
    above: float | None = None,
) -> dict[str, str]:
    """Judge a claim that `measure`, of which each data set gives a value, is beyond a limit."""
    values = np.asarray(values, dtype=float)
    count = f"over {len(values)} data set{'s' * (len(values) != 1)}"
    if len(values) < _FEWEST_SETS:
        mean = f"{measure}: a mean of {_signed(values.mean())} " if len(values) else "Measured "
        return {"claim": claim, "verdict": CANNOT_TELL, "evidence": f"{mean}{count}, too few."}
    estimate, low, high, _ = signed_rank(values)
    return from_interval(
        claim, f"{measure}, {count}", estimate, low, high, below=below, above=above
    )


def from_interval(
    claim: str,
    measure: str,
    estimate: float,
    low: float,
    high: float,
    *,
    below: float | None = None,
    above: float | None = None,
) -> dict[str, str]:
    """The claim holds if the whole interval is beyond the limit, and fails if none of it is."""
    ends = np.array([low, high])
    beyond: Any = ends < below if below is not None else ends > (above or 0)
    verdict = HOLDS if beyond.all() else CANNOT_TELL if beyond.any() else FAILS
    evidence = f"{measure}: {_signed(estimate)} ({_signed(low)} to {_signed(high)})."
    return {"claim": claim, "verdict": verdict, "evidence": evidence}


def _signed(value: float) -> str:
    return f"{value:+.4f}".replace("-", "\N{MINUS SIGN}")
