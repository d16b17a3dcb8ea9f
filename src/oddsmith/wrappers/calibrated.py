"""Any scikit-learn classifier, with any of our calibrators on its scores."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import get_tags

from oddsmith.arrays import Floats
from oddsmith.calibrators import Calibrator, make_calibrator
from oddsmith.errors import InputError
from oddsmith.wrappers import one_against_rest
from oddsmith.wrappers.base import Pooled, SplittingWrapper
from oddsmith.wrappers.models import MARGINS, PROBABILITIES, class_scores
from oddsmith.wrappers.rows import Rows
from oddsmith.wrappers.splits import Split


class CalibratedClassifier(SplittingWrapper):
    """Train a classifier and calibrate its scores on rows that it was not trained on.

    More than two classes are calibrated one against the rest, and each row is scaled to sum to 1.

    Parameters
    ----------
    estimator : any scikit-learn classifier. It gets X unchanged. A `FrozenEstimator` is prefit,
        whatever `cv` says.
    method : a name in `oddsmith.calibrators.CALIBRATORS`, or a calibrator with its options set.
    cv : which rows calibrate. A whole number cross-fits on that many stratified folds, and a share
        holds out that much. "prefit" takes the model as it is, and "training" calibrates on the
        training rows. A splitter or a list of (training, calibration) row numbers also serves.
    ensemble : with several splits, average each split's calibrated model. If False, fit one
        calibrator to all the held-out scores and train one model on all rows.
    allow_overlap : accept a splitter that trains and calibrates on the same rows or groups.
    random_state : seeds the split, where `cv` is a share.

    Attributes
    ----------
    estimators_ : the fitted models.
    calibrators_ : for each model, a calibrator for each class; of two classes, for the second.
    responses_ : for each model, the method that gives its scores.
    classes_ : the labels, in order.
    """

    def __init__(
        self,
        estimator: Any,
        method: str | Calibrator = "platt",
        *,
        cv: Any = 5,
        ensemble: bool = True,
        allow_overlap: bool = False,
        random_state: Any = 0,
    ) -> None:
        self.estimator = estimator
        self.method = method
        self.cv = cv
        self.ensemble = ensemble
        self.allow_overlap = allow_overlap
        self.random_state = random_state

    def fit(
        self,
        X: Any,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Weights go to both the model and the calibrator. No group is on both sides of a split."""
        method = make_calibrator(self.method)
        rows = self._rows(X, y, sample_weight, groups)
        splits = self._splits(rows)
        members = [[split] for split in splits] if self.ensemble else [splits]
        _require_calibration_classes(rows, members)
        responses = _preferred_responses(method, len(rows.classes))
        self.estimators_, self.responses_, self.calibrators_ = [], [], []
        for member in members:
            self._add_member(self._pool(rows, member, *responses), method)
        self.classes_ = rows.classes
        return self

    def _add_member(self, pooled: Pooled, method: Calibrator) -> None:
        scale = method.input or ("margin" if pooled.response == MARGINS else "probability")
        self.estimators_.append(pooled.model)
        self.responses_.append(pooled.response)
        self.calibrators_.append(
            one_against_rest.fit(make_calibrator(method, input=scale), pooled.scores, pooled.rows)
        )

    def _member_outputs(self, X: Any) -> list[Floats]:
        members = zip(self.estimators_, self.responses_, self.calibrators_, strict=True)
        return [
            one_against_rest.predict(calibrators, class_scores(model, X, response))
            for model, response, calibrators in members
        ]

    def _probabilities(self, X: Any) -> Floats:
        outputs = self._member_outputs(X)
        return np.mean([one_against_rest.normalise(output) for output in outputs], axis=0)

    def __sklearn_tags__(self) -> Any:
        tags, inner = super().__sklearn_tags__(), get_tags(self.estimator)
        tags.input_tags = inner.input_tags
        if inner.classifier_tags is not None:
            tags.classifier_tags.multi_class = inner.classifier_tags.multi_class
        return tags


def _preferred_responses(method: Calibrator, classes: int) -> tuple[str, str]:
    """Margins keep the order that probabilities lose when they round to 1.

    Among several classes, though, one margin may mean nothing without the others.
    """
    if (method.input or method.traits.takes) == "probability" or (classes > 2 and not method.input):
        return PROBABILITIES, MARGINS
    return MARGINS, PROBABILITIES


def _require_calibration_classes(rows: Rows, members: list[list[Split]]) -> None:
    for number, splits in enumerate(members):
        if missing := rows.missing_classes(np.concatenate([held for _, held in splits])):
            place, cure = "y", "Give more rows of it, or merge it with another class."
            if len(members) > 1:
                place, cure = f"cv, split {number}", "Use fewer folds, or ensemble=False."
            raise InputError(f"{place}: no calibration row has the class {missing[0]!r}. {cure}")
