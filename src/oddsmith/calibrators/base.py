"""What all calibrators share: input checks, the scale of the scores, scikit-learn's protocol."""

from abc import abstractmethod
from dataclasses import dataclass
from numbers import Real
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from oddsmith import checks
from oddsmith.arrays import Bools, Floats
from oddsmith.calibrators.diagnostics import ask_if_probabilities, warn_if_flipped
from oddsmith.calibrators.method import Method
from oddsmith.calibrators.state import RANGE, fitted
from oddsmith.errors import InputError
from oddsmith.numerics.curves import WIDEST_LOG_ODDS, bounded_logit, chunks, log_odds_range, sigmoid
from oddsmith.weights import as_counts


def guess_input(scores: Floats) -> str:
    """Scores that all lie in [0, 1] are taken as probabilities, and others as margins."""
    return "probability" if checks.are_probabilities(scores).all() else "margin"


@dataclass(frozen=True, kw_only=True)
class Traits:
    """What a method promises with its default options. One test suite holds each to its word.

    Parameters
    ----------
    takes : {"margin", "probability", "any"}
        The scale that the method works on.
    monotone : bool
        A higher score never gets a lower probability, unless the labels are flipped.
    ignores_unit : bool, default True
        Multiplying the scores by a positive number changes nothing.
    ignores_offset : bool, default True
        Adding a number to the scores changes nothing.
    ignores_row_order : bool, default True
        Shuffling the rows changes nothing.
    weights_are_counts : bool, default True
        A weight of 3 acts as three rows.
    learns_from_labels : bool, default True
        `fit` needs labels.

    Examples
    --------
    >>> from oddsmith.calibrators import Beta
    >>> Beta.traits.takes, Beta.traits.monotone
    ('probability', True)
    """

    takes: Literal["margin", "probability", "any"]
    monotone: bool
    """A higher score never gets a lower probability, unless the labels are flipped."""
    ignores_unit: bool = True
    ignores_offset: bool = True
    ignores_row_order: bool = True
    weights_are_counts: bool = True
    learns_from_labels: bool = True


class Sample(NamedTuple):
    """Checked calibration rows."""

    scores: Floats
    positive: Bools
    weights: Floats | None

    def take(self, rows: Bools) -> "Sample":
        """The marked rows."""
        weights = None if self.weights is None else self.weights[rows]
        return Sample(self.scores[rows], self.positive[rows], weights)


class Calibrator(Method):
    """A map from one score a row to P(positive).

    A subclass is a dataclass: its plain fields are options, and its `fitted` fields are the state
    that is saved.

    Parameters
    ----------
    input : {"margin", "probability"}, optional
        What the scores are. They are converted to what the method takes, and None means that they
        need no conversion. A margin is any real number, read as log-odds where the scale matters.

    Examples
    --------
    >>> from oddsmith.calibrators import Calibrator, Platt
    >>> isinstance(Platt(), Calibrator)
    True
    """

    traits: ClassVar[Traits]

    log_odds_range_: Floats = fitted(RANGE)

    def fit(
        self, scores: ArrayLike, y: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Learn the map from rows that the model was not trained on.

        Parameters
        ----------
        scores : array of shape (rows,)
            The model's scores.
        y : array of shape (rows,), optional
            0 and 1, -1 and 1, or booleans. Only a method that learns nothing can do without them.
        sample_weight : array of shape (rows,), optional
            How many rows each row counts as. Shares are taken as sampling weights.

        Returns
        -------
        self
        """
        self._check_options()
        sample = self._check_sample(scores, y, sample_weight)
        if self.traits.learns_from_labels:
            warn_if_flipped(*sample)
        if self._given_scale() == "margin" and not (self.input or self.traits.ignores_offset):
            ask_if_probabilities(sample.scores, self)
        return self._fit_checked(sample)

    def predict(self, scores: ArrayLike) -> Floats:
        """Calibrate new scores.

        Parameters
        ----------
        scores : array of shape (rows,)
            On the scale of those given to `fit`.

        Returns
        -------
        array of shape (rows,)
            The probability of the positive class.
        """
        values = self._read(scores)
        probabilities = np.empty(len(values))
        for rows in chunks(len(values)):
            probabilities[rows] = self._predict(values[rows])
        return probabilities

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags

        return Tags(
            estimator_type=None,
            target_tags=TargetTags(required=self.traits.learns_from_labels),
            input_tags=InputTags(one_d_array=True, two_d_array=False),
        )

    @abstractmethod
    def _fit(self, sample: Sample) -> None:
        """Set every `fitted` attribute."""

    @abstractmethod
    def _predict(self, scores: Floats) -> Floats:
        """P(positive) for checked scores on the method's own scale."""

    def _given_scale(self) -> str:
        return self.input or self.traits.takes

    def _working_scale(self) -> str:
        return self.traits.takes

    def _fit_checked(self, sample: Sample) -> Self:
        """Fit on checked rows that are still on the scale they were given in."""
        self._forget()
        self.log_odds_range_ = self._choose_log_odds_range(sample.scores)
        self._fit(sample._replace(scores=self._convert(sample.scores)))
        return self

    def _check_sample(
        self, scores: ArrayLike, y: ArrayLike | None, sample_weight: ArrayLike | None
    ) -> Sample:
        values = self._check_scores(scores)
        if y is None and self.traits.learns_from_labels:
            raise InputError(f"{type(self).__name__} learns from labels. Give them as y.")
        positive = np.zeros(len(values), dtype=bool) if y is None else checks.as_labels(y)
        checks.require_same_length(scores=values, y=positive)
        weights = as_counts(checks.as_weights(sample_weight, len(values)), values, positive)
        if self.traits.learns_from_labels:
            checks.require_both_classes(positive, weights)
        sample = Sample(values, positive, weights)
        return sample if weights is None or weights.all() else sample.take(weights > 0)

    def _check_scores(self, scores: ArrayLike) -> Floats:
        values = checks.as_numbers(scores, "scores")
        return given_probabilities(values) if self._given_scale() == "probability" else values

    def _read(self, scores: ArrayLike) -> Floats:
        """New scores, checked and on the method's own scale."""
        self._require_fitted()
        return self._convert(self._check_scores(scores))

    def _convert(self, scores: Floats) -> Floats:
        match self._given_scale(), self._working_scale():
            case "probability", "margin":
                return bounded_logit(scores, self.log_odds_range_)
            case "margin", "probability":
                return sigmoid(scores)
        return scores

    def _choose_log_odds_range(self, scores: Floats) -> Floats:
        converts = (self._given_scale(), self._working_scale()) == ("probability", "margin")
        if converts and self.traits.learns_from_labels:
            return log_odds_range(scores)
        return np.array(WIDEST_LOG_ODDS)


def given_probabilities(scores: Floats) -> Floats:
    """Scores that are said to be probabilities, held to [0, 1] where rounding left it."""
    if scores.min() >= 0 and scores.max() <= 1:
        return scores
    if not (is_valid := checks.are_probabilities(scores)).all():
        row = int(np.argmin(is_valid))
        raise InputError(
            f"scores, row {row}: {scores[row]} is not a probability. Give values from 0 to 1, "
            'or fit with input="margin" if the scores are margins or log-odds.'
        )
    return scores.clip(0, 1)


def require_between(
    value: object, name: str, low: float, high: float = np.inf, *, ends: bool = True
) -> None:
    """Refuse an option that is not a finite number between `low` and `high`, or at their `ends`."""
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else np.nan
    if low < number < high or (ends and number in (low, high) and number < np.inf):
        return
    if not ends:
        span = f"above {low:g} and below {high:g}"
    else:
        span = f"of {low:g} or more" if high == np.inf else f"from {low:g} to {high:g}"
    raise InputError(f"{name} cannot be {value!r}. Give a number {span}.")
