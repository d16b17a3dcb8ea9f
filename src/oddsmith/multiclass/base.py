"""What calibrators for many classes share: checks, labels, and scores as log-probabilities."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from oddsmith import checks
from oddsmith.arrays import Floats, Ints
from oddsmith.calibrators.diagnostics import warn_if_shuffled
from oddsmith.calibrators.method import Method
from oddsmith.calibrators.state import INPUT, Rule, fitted
from oddsmith.classes import (
    as_class_probabilities,
    as_class_scores,
    guess_class_input,
    label_columns,
)
from oddsmith.errors import InputError
from oddsmith.numerics.softmax import row_blocks
from oddsmith.weights import as_counts

_CLASSES = Rule(
    "a list of two or more different labels",
    lambda x: isinstance(x, np.ndarray) and x.ndim == 1 and len(set(x.tolist())) == len(x) > 1,
)


class ClassSample(NamedTuple):
    """Checked calibration rows. `codes` gives the column of each row's class."""

    scores: Floats
    codes: Ints
    weights: Floats


class MulticlassCalibrator(Method):
    """A map from a score for each class to a probability for each class.

    Parameters
    ----------
    input : {"margin", "probability"}, optional
        Logits and decision values are margins. By default, scores in [0, 1] whose rows sum to about
        1 are taken as probabilities.
    classes : list, optional
        The label of each column. By default these are a DataFrame's column names, or else the
        column numbers, or else the labels in sorted order.

    Attributes
    ----------
    classes_ : array
        The label of each column, of the scores and of the result.
    input_ : str
        What the scores were taken to be.

    Examples
    --------
    >>> from oddsmith.multiclass import MulticlassCalibrator, Temperature
    >>> isinstance(Temperature(), MulticlassCalibrator)
    True
    """

    classes: Sequence[Any] | None = None

    classes_: NDArray[Any] = fitted(_CLASSES)
    input_: str = fitted(INPUT)

    def fit(self, scores: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn the map from rows that the model was not trained on.

        Parameters
        ----------
        scores : array of shape (rows, classes)
            The model's logits or probabilities.
        y : array of shape (rows,)
            The labels. A class may have no row.
        sample_weight : array of shape (rows,), optional
            How many rows each row counts as.

        Returns
        -------
        self
        """
        self._check_options()
        self._forget()
        values = as_class_scores(scores, "scores")
        classes, codes = label_columns(y, scores, self.classes)
        weights = as_counts(checks.as_weights(sample_weight, len(codes)))
        sample = ClassSample(values, codes, np.ones(len(codes)) if weights is None else weights)
        if not sample.weights.all():
            kept = sample.weights > 0
            sample = ClassSample(values[kept], codes[kept], sample.weights[kept])
        self.input_ = self.input or guess_class_input(sample.scores)
        if self._checked(values) is not values:
            sample = sample._replace(scores=sample.scores.clip(0, 1))
        self.classes_ = classes
        self._fit(sample)
        warn_if_shuffled(*sample, classes)
        return self

    def predict(self, scores: ArrayLike) -> Floats:
        """Calibrate new scores.

        Parameters
        ----------
        scores : array of shape (rows, classes)
            On the scale of those given to `fit`.

        Returns
        -------
        array of shape (rows, classes)
            Probabilities. Each row sums to 1.
        """
        self._require_fitted()
        values = as_class_scores(scores, "scores")
        if values.shape[1] != len(self.classes_):
            raise InputError(
                f"scores has {values.shape[1]:,} columns, and the fit had {len(self.classes_):,}. "
                "Give the same classes in the same order."
            )
        names = list(getattr(scores, "columns", []))
        if names != self.classes_.tolist() and set(names) == set(self.classes_.tolist()):
            values = values[:, [names.index(label) for label in self.classes_.tolist()]]
        values, probabilities = self._checked(values), np.empty(values.shape)
        for rows in row_blocks(*values.shape):
            probabilities[rows] = self._predict(values[rows])
        return probabilities

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags

        return Tags(estimator_type=None, target_tags=TargetTags(required=True))

    @abstractmethod
    def _fit(self, sample: ClassSample) -> None:
        """Set every `fitted` attribute but `classes_` and `input_`, which are set already."""

    @abstractmethod
    def _predict(self, scores: Floats) -> Floats:
        """The probabilities for a block of checked rows."""

    def _check_options(self) -> None:
        super()._check_options()
        if not isinstance(self.classes, list | tuple | np.ndarray | None):
            raise InputError(f"classes cannot be {self.classes!r}. Give a list of labels.")

    def _checked(self, scores: Floats) -> Floats:
        if self.input_ == "margin":
            return scores
        return as_class_probabilities(scores, "scores", ', or fit with input="margin" for logits')
