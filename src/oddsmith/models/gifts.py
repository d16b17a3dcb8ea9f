"""Regressions of how much a person gives, if they give."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import GammaRegressor, HuberRegressor, LinearRegression, RidgeCV

from oddsmith.arrays import Floats, Ints
from oddsmith.data.encoding import Scaler
from oddsmith.errors import InputError
from oddsmith.models.base import GiftModel, fit_by_newton
from oddsmith.models.columns import MOST_COLUMNS, forward_selection


class MeanGift(GiftModel):
    """The donors' mean, for everyone."""

    def _fit(self, inputs: Floats, gifts: Floats, weights: Floats | None) -> None:
        self.mean_ = float(np.average(gifts, weights=weights))

    def _predict(self, inputs: Floats) -> Floats:
        return np.full(len(inputs), self.mean_)


class LeastSquares(GiftModel):
    """A linear model, as in the paper. A missing input counts as the donors' median."""

    def _regression(self) -> Any:
        return LinearRegression()

    def _fit(self, inputs: Floats, gifts: Floats, weights: Floats | None) -> None:
        if len(gifts) <= inputs.shape[1]:
            raise InputError(
                f"Only {len(gifts)} training donors have a known gift, too few for "
                f"{inputs.shape[1]} gift_inputs. Supply more gifts, or use fewer inputs."
            )
        table = pd.DataFrame(inputs)
        medians = table.median().fillna(0.0)
        self.medians_, self.coefficients_ = medians.to_numpy(float), np.zeros(len(medians))
        self.intercept_ = float(np.average(gifts, weights=weights))
        if len(medians):
            filled = table.fillna(medians)
            # Inputs of very different sizes stall the robust fit's optimiser.
            scale = filled.std(ddof=0).where(filled.nunique() > 1, 1.0)
            fit = self._regression().fit(((filled - medians) / scale).to_numpy(), gifts, weights)
            self.coefficients_ = fit.coef_ / scale.to_numpy()
            self.intercept_ = float(fit.intercept_ - self.coefficients_ @ self.medians_)

    def _predict(self, inputs: Floats) -> Floats:
        filled = np.where(np.isnan(inputs), self.medians_, inputs)
        return self.intercept_ + filled @ self.coefficients_


class RobustRegression(LeastSquares):
    """Huber's regression. It discounts large gifts, so it aims below the mean of skewed ones."""

    def _regression(self) -> Any:
        return HuberRegressor(alpha=0, max_iter=1000)


class GammaRegression(GiftModel):
    """The mean gift as a product of powers of the inputs, with a spread that grows with it.

    Inputs are held to the donors' range, since under a log link an outlier would get an absurd
    gift. Leave-one-out error on the log gifts sets a ridge penalty. With `splines`, each input's
    effect may bend at its mean, and at a standard deviation to either side.
    """

    needs_positive_gifts = True

    def __init__(self, splines: bool = False) -> None:
        self.splines = splines

    def _fit(self, inputs: Floats, gifts: Floats, weights: Floats | None) -> None:
        self.is_logged_ = (inputs < 0).mean(axis=0) < 0.05
        logs = self._logs(inputs)
        self.ranges_ = np.array([np.fmin.reduce(logs), np.fmax.reduce(logs)])
        self.scaler_ = Scaler(missing_indicators=True).fit(logs)
        design = self._design(inputs)
        self.terms_, self.coefficients_ = np.empty(0, dtype=np.intp), np.empty(0)
        self.intercept_ = float(np.log(np.average(gifts, weights=weights)))
        if not design.any() or gifts.min() == gifts.max():
            return
        self.terms_ = self._choose_terms(design, np.log(gifts), weights)
        design, total = design[:, self.terms_], len(gifts) if weights is None else weights.sum()
        ridge = RidgeCV(alphas=total * np.logspace(-4, 2, 25)).fit(design, np.log(gifts), weights)
        regression = GammaRegressor(alpha=ridge.alpha_ / total, solver="newton-cholesky")
        fit_by_newton(regression, design, gifts, weights)
        self.intercept_, self.coefficients_ = float(regression.intercept_), regression.coef_

    def _predict(self, inputs: Floats) -> Floats:
        return np.exp(self.intercept_ + self._design(inputs)[:, self.terms_] @ self.coefficients_)

    def _choose_terms(self, design: Floats, log_gifts: Floats, weights: Floats | None) -> Ints:
        varying = np.flatnonzero(design.any(axis=0))
        if len(varying) <= 2 * MOST_COLUMNS:
            return varying
        return forward_selection(design, log_gifts, weights)

    def _logs(self, inputs: Floats) -> Floats:
        """0 has no logarithm and is often a gap in the records, so it counts as missing."""
        return np.where(self.is_logged_, np.log(np.where(inputs > 0, inputs, np.nan)), inputs)

    def _design(self, inputs: Floats) -> Floats:
        scaled = self.scaler_.transform(np.clip(self._logs(inputs), *self.ranges_))
        z = scaled[:, : inputs.shape[1] if self.splines else 0]
        bends = np.minimum(z + 1, 0), np.maximum(z, 0), np.maximum(z - 1, 0)
        return np.column_stack([scaled, *bends])


class SparseGammaRegression(GammaRegression):
    """The same on the few inputs that forward selection picks, however few there are in all."""

    def _choose_terms(self, design: Floats, log_gifts: Floats, weights: Floats | None) -> Ints:
        return forward_selection(design, log_gifts, weights)
