"""Calibration within every group of rows, not only over all of them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from oddsmith import checks
from oddsmith.arrays import Floats
from oddsmith.calibrators.base import Calibrator, guess_input
from oddsmith.calibrators.method import Method
from oddsmith.calibrators.registry import make_calibrator
from oddsmith.calibrators.state import INPUT, NUMBER, Rule, fitted
from oddsmith.errors import InputError, suggest
from oddsmith.numerics.curves import logit, sigmoid
from oddsmith.weights import as_counts

# pandas and scipy are slow to import, and the other calibrators need neither.
if TYPE_CHECKING:
    import pandas as pd

    from oddsmith.numerics.additive import AdditiveModel
    from oddsmith.numerics.additive_terms import Kind

_MISSING = "(missing)"
# A calibrator may give exactly 0 or 1, which no correction could move.
_MOST_LOG_ODDS = 20.0
# A group's slope acts only this far from the centre, so that extreme scores have no leverage.
_REACH = 4.0


def _are_levels(value: object) -> bool:
    return isinstance(value, dict) and all(
        each is None or (isinstance(each, list) and all(isinstance(name, str) for name in each))
        for each in value.values()
    )


class Multicalibration(Method):
    """Calibrate the scores, and then correct them by each row's attributes.

    The correction is an additive model on the log-odds. Each attribute can shift them and change
    their slope: a category by its level, and a number along a smooth curve. The evidence decides
    how far, so a useless attribute changes almost nothing. A level that fewer than ten rows had, or
    none, gets no adjustment and is not stored.

    `calibrator_` is the first step and `correction_` the second. `levels_` has each attribute's
    levels, or None for a number.

    Parameters
    ----------
    input : {"margin", "probability"}, optional
        What the scores are. By default, they are probabilities if all lie in [0, 1].
    method : str or Calibrator, default "auto"
        The first step, which sees the scores alone.

    Examples
    --------
    >>> from oddsmith.calibrators import Multicalibration
    >>> y = [1, 1, 1, 0] * 250 + [1, 0, 0, 0] * 250
    >>> people = {"region": ["north"] * 1000 + ["south"] * 1000}
    >>> model = Multicalibration().fit([0.5] * 2000, y, attributes=people)
    >>> model.predict([0.5] * 3, attributes={"region": ["north", "south", "west"]}).round(2)
    array([0.75, 0.25, 0.5 ])
    """

    method: str | Calibrator = "auto"

    input_: str = fitted(INPUT)
    calibrator_: Calibrator = fitted(
        Rule(
            "a fitted calibrator", lambda x: isinstance(x, Calibrator) and x.__sklearn_is_fitted__()
        )
    )
    levels_: dict[str, list[str] | None] = fitted(Rule("each attribute's levels", _are_levels))
    centre_: float = fitted(NUMBER)
    correction_: "AdditiveModel" = fitted(
        Rule("an additive model", lambda x: type(x).__name__ == "AdditiveModel")
    )

    def fit(
        self,
        scores: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        attributes: Any,
    ) -> Self:
        """Learn from rows that the model was not trained on.

        Parameters
        ----------
        scores : array of shape (rows,)
            The model's scores.
        y : array of shape (rows,)
            0 and 1, -1 and 1, or booleans.
        sample_weight : array of shape (rows,), optional
            How many rows each row counts as. Shares are taken as sampling weights.
        attributes : DataFrame, dict or array
            A column for each attribute. Text, booleans and pandas' type `category` are categories.
            Values may be missing.

        Returns
        -------
        self
        """
        from oddsmith.data.encoding import find_categories, shared_categories
        from oddsmith.numerics.additive import fit_additive

        self._check_options()
        self._forget()
        values, positive = checks.as_numbers(scores, "scores"), checks.as_labels(y)
        table = _as_table(attributes)
        checks.require_same_length(scores=values, y=positive, attributes=table)
        weights = as_counts(checks.as_weights(sample_weight, len(values)), values, positive)
        checks.require_both_classes(positive, weights)
        calibrator = make_calibrator(self.method)
        self.input_ = self.input or calibrator.input or guess_input(values)
        self.calibrator_ = calibrator.set_params(input=self.input_).fit(values, positive, weights)
        counted = table if weights is None else table[weights > 0]
        self.levels_ = {
            name: None if found is None else shared_categories(_filled(counted[name]), None)
            for name, found in zip(table.columns, find_categories(counted), strict=True)
        }
        log_odds = self._log_odds(values)
        information = sigmoid(log_odds) * sigmoid(-log_odds) * (1 if weights is None else weights)
        self.centre_ = float(np.average(log_odds, weights=information))
        X, factors = self._design(log_odds, table)
        kinds: list[Kind] = [
            "number" if each is None else "category" for each in self.levels_.values()
        ]
        self.correction_ = fit_additive(
            X,
            positive.astype(float),
            [*kinds, *kinds, "line", "line"],
            weights=weights,
            offset=log_odds,
            factors=factors,
            intercept=False,
            screen=True,
        )
        return self

    def predict(self, scores: ArrayLike, *, attributes: Any = None) -> Floats:
        """Calibrate new scores.

        Parameters
        ----------
        scores : array of shape (rows,)
            On the scale of those given to `fit`.
        attributes : DataFrame, dict or array
            With the columns given to `fit`, which are found by name. Others are ignored.

        Returns
        -------
        array of shape (rows,)
            The probability of the positive class.
        """
        self._require_fitted()
        log_odds, table = self._log_odds(scores), _as_table(attributes)
        checks.require_same_length(scores=log_odds, attributes=table)
        X, factors = self._design(log_odds, table)
        for term in self.correction_.terms:
            log_odds += term(X[:, term.column]) * factors.get(term.column, 1)
        return sigmoid(log_odds)

    def corrected_by(self) -> list[str]:
        """The attributes for which the evidence supported a correction."""
        self._require_fitted()
        names = list(self.levels_)
        used = {[*names, *names, None, None][term.column] for term in self.correction_.terms}
        return [name for name in names if name in used]

    def _log_odds(self, scores: ArrayLike) -> Floats:
        return logit(self.calibrator_.predict(scores)).clip(-_MOST_LOG_ODDS, _MOST_LOG_ODDS)

    def _design(self, log_odds: Floats, table: "pd.DataFrame") -> tuple[Floats, dict[int, Floats]]:
        """Each attribute twice, for its shift and its slope, and then the same for all rows."""
        from oddsmith.data.encoding import encode_ordinal

        if absent := [name for name in self.levels_ if name not in table]:
            cure = suggest(absent[0], table.columns)
            raise InputError(f"attributes has no column {absent[0]!r}. {cure}")
        table = table[list(self.levels_)].copy()
        for name in [name for name, levels in self.levels_.items() if levels is not None]:
            table[name] = _filled(table[name])
        codes, count = encode_ordinal(table, list(self.levels_.values())), len(self.levels_)
        # Where all scores are equal, the centre's rounding error must not get a slope.
        centred = (log_odds - self.centre_).round(9)
        lever = np.tanh(centred / _REACH) * _REACH
        X = np.column_stack([codes, codes, np.ones(len(codes)), centred])
        return X, dict.fromkeys(range(count, 2 * count), lever)

    def _check_options(self) -> None:
        super()._check_options()
        make_calibrator(self.method)

    def _sizes_agree(self) -> bool:
        return all(term.column < 2 * len(self.levels_) + 2 for term in self.correction_.terms)


def _as_table(attributes: Any) -> "pd.DataFrame":
    import pandas as pd

    from oddsmith.data.encoding import as_table

    if attributes is None:
        raise InputError("attributes is missing. Give a table with a row for each score.")
    if isinstance(attributes, Mapping):
        checks.require_same_length(**{str(name): each for name, each in attributes.items()})
        # Rows go by position, as the scores do, and not by the index of a Series.
        attributes = pd.DataFrame(
            {name: pd.Series(each).array for name, each in attributes.items()}
        )
    elif np.ndim(attributes) == 1:
        attributes = pd.Series(attributes).to_frame()
    table = as_table(attributes).rename(columns=str)
    if table.columns.empty or table.columns.has_duplicates:
        raise InputError(f"attributes has the columns {list(table)}. Give some, and each once.")
    flags = [name for name in table if pd.api.types.infer_dtype(table[name]) == "boolean"]
    return table.astype(dict.fromkeys(flags, "string"))


def _filled(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Rows that lack a category are a group too, as they are in an audit."""
    return column.astype(object).fillna(_MISSING) if column.hasnans else column
