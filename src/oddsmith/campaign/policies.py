"""The policies of one run: each set of rows is fitted once, and several of them at a time."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from multiprocessing.pool import ThreadPool

import pandas as pd
from threadpoolctl import ThreadpoolController

from oddsmith.campaign.model import outcomes_of
from oddsmith.data.dataset import Dataset
from oddsmith.errors import InputError
from oddsmith.models.policy import MailingPolicy, fit_checked
from oddsmith.threads import thread_count

# Each fit holds a copy of its rows. A larger table is fitted alone, with LightGBM's own threads.
_CELLS_AT_ONCE = 2**25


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
        waiting = sorted({_key(each): each for each in groups}.values(), key=len, reverse=True)
        if (threads := min(thread_count(), len(waiting), _CELLS_AT_ONCE // data.X.size)) < 2:
            return

        def fit(people: pd.DataFrame) -> None:
            with suppress(InputError):
                self(data.subset(people))

        # LightGBM keeps one count of threads for the process, so every fit must ask for the same.
        pools = ThreadpoolController()
        alone = partial(pools.limit, limits=1, user_api="openmp")
        # Unlike an executor, this pool does not keep Ctrl-C waiting for the fits.
        with pools.limit(limits=1, user_api="blas"), ThreadPool(threads, alone) as pool:
            pool.map(fit, waiting, chunksize=1)


def _key(people: pd.DataFrame) -> bytes:
    return people["person"].to_numpy().tobytes()
