"""Gift models for the search. Each takes donors, and returns a function that predicts gifts."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from sklearn.linear_model import GammaRegressor
from sklearn.metrics import mean_gamma_deviance
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from oddsmith.arrays import Floats, Ints
from oddsmith.columns import FEATURE, FURTHER, GIFT_INPUT, marked
from oddsmith.gifts import GiftModel

Predictor = Callable[[pd.DataFrame], Floats]

# In standard deviations. Under a log link, a far outlier would get an absurd gift.
_CLIP = 4


def _linear(donors: pd.DataFrame, *, method: str, heckman: bool = False) -> Predictor:
    def inputs(people: pd.DataFrame) -> pd.DataFrame:
        given = marked(people, GIFT_INPUT)
        return given.assign(**{"P(donate)": people["probability"]}) if heckman else given

    model = GiftModel.fit(inputs(donors), donors["gift"].to_numpy(), method=method)
    return lambda people: model.predict(inputs(people))


def _gamma(donors: pd.DataFrame, *, all_columns: bool) -> Predictor:
    """The mean gift as a product of powers of past gifts, whose spread grows with its size."""
    medians = marked(donors, GIFT_INPUT).median().fillna(0.0)

    def inputs(people: pd.DataFrame) -> Floats:
        past = marked(people, GIFT_INPUT).fillna(medians).clip(lower=0).to_numpy()
        # A past gift of 0 is a gap in the records, not the smallest of gifts.
        columns = [np.ones((len(people), 1)), np.log1p(past), past == 0]
        if all_columns:
            columns += [marked(people, mark).clip(-_CLIP, _CLIP) for mark in (FEATURE, FURTHER)]
        return np.hstack(columns, dtype=float)

    model = make_pipeline(StandardScaler(), GammaRegressor(alpha=1e-3, solver="newton-cholesky"))
    model.fit(inputs(donors), donors["gift"])
    return lambda people: model.predict(inputs(people))


GIFT_MODELS: dict[str, Callable[[pd.DataFrame], Predictor]] = {
    "least squares": partial(_linear, method="least_squares"),
    "Heckman": partial(_linear, method="least_squares", heckman=True),
    "robust": partial(_linear, method="robust"),
    "gamma": partial(_gamma, all_columns=False),
    "gamma on all columns": partial(_gamma, all_columns=True),
}


def fit_gifts(name: str, people: pd.DataFrame) -> Predictor:
    """Fit on those of `people` who gave a known amount. They need the column `probability`."""
    return GIFT_MODELS[name](people[people["gift"] > 0])


def held_out_deviance(name: str, people: pd.DataFrame, fold_of: Ints) -> float:
    """Gamma deviance, which is least at the true mean gift yet not ruled by the largest gifts."""
    gave = (people["gift"] > 0).to_numpy()
    donors, fold_of = people[gave], fold_of[gave]
    expected = np.empty(len(donors))
    for fold in np.unique(fold_of):
        held = fold_of == fold
        expected[held] = fit_gifts(name, donors[~held])(donors[held])
    return mean_gamma_deviance(donors["gift"], expected.clip(donors["gift"].min()))
