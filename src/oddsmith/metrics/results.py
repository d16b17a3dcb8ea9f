"""Shape what the measures return."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from oddsmith.arrays import Floats

if TYPE_CHECKING:
    import pandas as pd


def table(**columns: NDArray[Any]) -> "pd.DataFrame":
    """A DataFrame. Importing pandas here spares the callers who only want a number."""
    import pandas as pd

    return pd.DataFrame(columns)


def counts(summed_weights: Floats, sample_weight: ArrayLike | None) -> NDArray[Any]:
    """Sums of weights, as integers if the caller gave no weights."""
    return summed_weights.astype(np.int64) if sample_weight is None else summed_weights
