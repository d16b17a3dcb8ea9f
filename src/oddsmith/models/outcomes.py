"""How people answered a past mailing, checked, and with any freak gift held in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from oddsmith import checks
from oddsmith.arrays import Bools, Floats, Ints
from oddsmith.errors import InputError

_FEWEST_ROWS = 10
# A gift is an outlier if it is this many times the largest gift below the top percent.
_OUTLIER_RATIO = 10


@dataclass(frozen=True)
class Outcomes:
    """A gift is 0 for no answer, and NaN where it is unknown.

    The `outliers` are the rows whose gift was lowered to the largest of the others. Weights
    average 1, so that a penalty means the same with them as without. `people` numbers the people
    from 0, if any of them has several rows.
    """

    responded: Bools
    gifts: Floats
    weights: Floats | None
    people: Ints | None = None
    outliers: Sequence[int] = ()

    @classmethod
    def check(
        cls,
        amounts: ArrayLike,
        sample_weight: ArrayLike | None = None,
        responded: ArrayLike | None = None,
        people: ArrayLike | None = None,
    ) -> Self:
        gifts, positive = _gifts_and_labels(amounts, responded)
        person = np.arange(len(gifts)) if people is None else _numbered(people, gifts)
        weights = checks.as_weights(sample_weight, len(gifts))
        counted = np.full(len(gifts), True) if weights is None else weights > 0
        known = gifts[counted & (gifts > 0)]
        donors, silent = (
            np.count_nonzero(np.bincount(person[counted & each])) for each in (gifts > 0, ~positive)
        )
        if min(donors, silent) < _FEWEST_ROWS:
            raise InputError(
                f"The training rows hold {donors} people with known gifts and {silent} who gave "
                f"nothing. Supply at least {_FEWEST_ROWS} of each."
            )
        limit = _OUTLIER_RATIO * np.sort(known)[-1 - max(2, len(known) // 100)]
        outliers = np.flatnonzero(counted & (gifts > limit))
        gifts[outliers] = known[known <= limit].max()
        weights = None if weights is None else weights / weights[counted].mean()
        repeated = person if person.max() + 1 < len(person) else None
        return cls(positive, gifts, weights, repeated, outliers.tolist())

    @property
    def counts(self) -> Floats:
        """The weights, or 1 a row where there are none."""
        return np.ones(len(self.gifts)) if self.weights is None else self.weights

    @property
    def share_giving(self) -> float:
        """Of the responders whose gift is known, the share who gave more than 0."""
        known = self.responded & ~np.isnan(self.gifts)
        return float(np.average(self.gifts[known] > 0, weights=self.weights_of(known)))

    def weights_of(self, rows: Bools) -> Floats | None:
        return None if self.weights is None else self.weights[rows]

    def take(self, rows: Bools) -> Self:
        people = None if self.people is None else self.people[rows]
        return type(self)(self.responded[rows], self.gifts[rows], self.weights_of(rows), people)


def _numbered(people: ArrayLike, gifts: Floats) -> Ints:
    person, _ = pd.factorize(np.asarray(people).ravel())
    checks.require_same_length(amounts=gifts, people=person)
    if (person < 0).any():
        raise InputError(f"people, row {person.argmin()}: the id is missing. Give each row one.")
    return person


def _gifts_and_labels(amounts: ArrayLike, responded: ArrayLike | None) -> tuple[Floats, Bools]:
    given = np.asarray(amounts)
    unknown = np.isnan(given) if given.dtype.kind == "f" else np.zeros(given.shape, dtype=bool)
    gifts = checks.as_numbers(np.where(unknown, 0, given) if unknown.any() else given, "amounts")
    positive = gifts > 0 if responded is None else checks.as_labels(responded, "responded")
    checks.require_same_length(amounts=gifts, responded=positive)
    unknown = unknown.ravel()
    for wrong, problem in (
        (gifts < 0, "is negative. Give 0 for no answer."),
        (~positive & (gifts > 0), "is above 0, but `responded` says no. Correct one of them."),
        (
            unknown & (responded is None),
            "is missing. Give 0 for no answer, or pass `responded` if some gifts are unknown.",
        ),
    ):
        if wrong.any():
            raise InputError(f"amounts, row {np.argmax(wrong)}: the amount {problem}")
    return np.where(unknown & positive, np.nan, gifts), positive
