"""Turn numeric and categorical attributes into one matrix."""

import numpy as np
import pandas as pd

from oddsmith.arrays import Bools, Floats, Ints


class Encoder:
    """Each category becomes an indicator of 0 or 1, and each number a z-score.

    A column that holds only 0 and 1 counts as two categories. A missing category sets no
    indicator, and a missing number gets the mean.
    """

    def __init__(self, attributes: pd.DataFrame) -> None:
        numeric = attributes.select_dtypes("number")
        numeric = numeric.loc[:, ~numeric.isin([0, 1]).all()]
        self._numbers = numeric.to_numpy(dtype=float)
        categories = attributes.drop(columns=numeric.columns).astype("category")
        indicators = pd.get_dummies(categories) if categories.shape[1] else categories
        self._indicators = indicators.to_numpy(dtype=float)

    def encode(self, rows: Ints, training: slice) -> Floats:
        """The features of `rows`, scaled by those of them that are `training`."""
        numbers = self._numbers[rows]
        known = np.ma.masked_invalid(numbers[training])
        centre, spread = known.mean(axis=0).filled(0), known.std(axis=0).filled(0)
        scaled = (numbers - centre) / np.where(spread > 0, spread, np.inf)
        return np.hstack([np.nan_to_num(scaled), self._indicators[rows]])


def is_indicator(features: Floats) -> Bools:
    """Which of an encoder's columns stand for categories."""
    return np.asarray(((features == 0) | (features == 1)).all(axis=0))
