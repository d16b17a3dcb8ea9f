"""How much a person gives, if they give."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from sklearn.linear_model import HuberRegressor, LinearRegression

from oddsmith.arrays import Floats
from oddsmith.checks import require_choice
from oddsmith.errors import InputError

GIFT_MODELS = {
    "least_squares": LinearRegression,
    "robust": lambda: HuberRegressor(alpha=0, max_iter=1000),
}


@dataclass(frozen=True)
class GiftModel:
    """A linear model of the gift. A missing input counts as the donors' median."""

    intercept: float
    coefficients: dict[str, float]
    medians: dict[str, float]

    @classmethod
    def fit(cls, inputs: pd.DataFrame, gifts: Floats, *, method: str) -> Self:
        """Fit on donors. Those whose gift is unknown (NaN) are left out."""
        require_choice(method, "gift_model", GIFT_MODELS)
        known = ~np.isnan(gifts)
        inputs, gifts = inputs[known], gifts[known]
        if len(gifts) <= inputs.shape[1]:
            raise InputError(
                f"Only {len(gifts)} training donors have a known gift, too few for "
                f"{inputs.shape[1]} gift_inputs. Supply more gifts, or use fewer inputs."
            )
        if inputs.columns.empty:
            return cls(float(gifts.mean()), {}, {})
        medians = inputs.median().fillna(0.0)
        filled = inputs.fillna(medians)
        # Inputs of very different sizes stall the robust fit's optimiser.
        scale = filled.std(ddof=0).where(filled.nunique() > 1, 1.0)
        regression = GIFT_MODELS[method]().fit(((filled - medians) / scale).to_numpy(), gifts)
        coefficients = regression.coef_ / scale
        return cls(
            float(regression.intercept_ - coefficients @ medians),
            {str(name): float(value) for name, value in coefficients.items()},
            {str(name): float(value) for name, value in medians.items()},
        )

    def predict(self, inputs: pd.DataFrame) -> Floats:
        """The expected gift of each person, never below 0."""
        gifts = np.full(len(inputs), self.intercept)
        for name, coefficient in self.coefficients.items():
            gifts += coefficient * inputs[name].fillna(self.medians[name]).to_numpy()
        return np.maximum(gifts, 0.0)
