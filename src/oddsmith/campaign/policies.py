"""The policies of one run: each set of rows is fitted once, and several of them at a time."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

import pandas as pd

from oddsmith.campaign.model import outcomes_of
from oddsmith.data.dataset import Dataset
from oddsmith.errors import InputError
from oddsmith.models.policy import MailingPolicy, fit_checked
from oddsmith.threads import side_by_side


@dataclass
class Policies:
    """`MailingPolicy()` on any rows of one dataset."""

    seed: int
    _fitted: dict[bytes, MailingPolicy] = field(default_factory=dict)

    def __call__(self, rows: Dataset) -> MailingPolicy:
        if (key := _key(rows.people)) not in self._fitted:
            policy = MailingPolicy(random_state=self.seed)
            self._fitted[key] = fit_checked(policy, rows.X, outcomes_of(rows))
        return self._fitted[key]

    def fit_ahead(self, data: Dataset, groups: Iterable[pd.DataFrame]) -> None:
        """Fit these groups of its people side by side. One that fails will again, when used."""

        def fit(people: pd.DataFrame) -> None:
            with suppress(InputError):
                self(data.subset(people))

        distinct = {_key(each): each for each in groups}.values()
        side_by_side(fit, sorted(distinct, key=len, reverse=True), data.X.size)


def _key(people: pd.DataFrame) -> bytes:
    return people["person"].to_numpy().tobytes()
