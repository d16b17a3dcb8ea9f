"""Choose a probability model and its calibrator, or an average of several, by log-loss."""

import logging
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from oddsmith import metrics
from oddsmith.arrays import Floats, Ints, Scorer
from oddsmith.calibrators import Calibrator, make_calibrator
from oddsmith.calibrators.cross_fitting import out_of_fold, tolerating_bad_models
from oddsmith.columns import FEATURE, FURTHER
from oddsmith.learners.table import LEARNERS

logger = logging.getLogger(__name__)

# A model's name and its calibrator's. A policy's probability is the mean over its members.
Member = tuple[str, str]


@dataclass(frozen=True)
class CrossFitted:
    """A model fitted once without each fold, and every training row's held-out score."""

    columns: list[str]
    scorers: list[Scorer]
    scores: Floats


class ProbabilitySearch:
    """Fits models as they are needed, on `people`, who are scaled training rows."""

    def __init__(
        self, people: pd.DataFrame, fold_of: Ints, plan: Mapping[str, Any], seed: int
    ) -> None:
        self._people, self._fold_of, self._plan, self._seed = people, fold_of, plan, seed
        self._positive = people["label"].to_numpy()
        self._fitted: dict[str, CrossFitted] = {}

    def candidates(self) -> dict[tuple[Member, ...], float]:
        """The held-out log-loss of every pair, and of means of the best pair of each learner."""
        losses: dict[tuple[Member, ...], float] = {
            ((model, calibrator),): self._loss([(model, calibrator)])
            for model in self._plan["models"]
            for calibrator in self._plan["calibrators"]
        }
        champions: dict[str, Member] = {}
        for (member,) in sorted(losses, key=losses.__getitem__):
            champions.setdefault(self._plan["models"][member[0]]["learner"], member)
        ranked = tuple(champions.values())
        return losses | {
            tuple(sorted(ranked[:size])): self._loss(ranked[:size])
            for size in range(2, len(ranked) + 1)
        }

    def held_out(self, members: Sequence[Member]) -> Floats:
        """Each training row's probability, from models and calibrators fitted on other folds."""
        each = [
            out_of_fold(
                self._calibrator(name, model),
                self._model(model).scores,
                self._positive,
                self._fold_of,
            )
            for model, name in members
        ]
        return np.mean(each, axis=0)

    def predict(self, members: Sequence[Member], people: pd.DataFrame) -> Floats:
        """The mean over members, and over the fold models, whose scores the calibrator knows."""
        each = []
        for model, name in members:
            fitted = self._model(model)
            with tolerating_bad_models():
                calibrator = self._calibrator(name, model).fit(fitted.scores, self._positive)
            features = people[fitted.columns].to_numpy()
            each += [calibrator.predict(scorer(features)) for scorer in fitted.scorers]
        return np.mean(each, axis=0)

    def _loss(self, members: Sequence[Member]) -> float:
        probabilities = self.held_out(members)
        # An infinite loss just rules a candidate out.
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            return metrics.log_loss(self._positive, probabilities)

    def _calibrator(self, name: str, model: str) -> Calibrator:
        gives = LEARNERS[self._plan["models"][model]["learner"]].gives
        return make_calibrator(name, input=gives, **self._plan["calibrators"][name])

    def _model(self, name: str) -> CrossFitted:
        if name not in self._fitted:
            logger.info("Fitting %s", name)
            self._fitted[name] = self._cross_fit(self._plan["models"][name])
        return self._fitted[name]

    def _cross_fit(self, model: Mapping[str, Any]) -> CrossFitted:
        marks = (FEATURE,) if model.get("columns") == "features" else (FEATURE, FURTHER)
        columns = [name for name in self._people.columns if name.startswith(marks)]
        features, learn = self._people[columns].to_numpy(), LEARNERS[model["learner"]].fit
        scorers, scores = [], np.empty(len(features))
        for fold in np.unique(self._fold_of):
            held = self._fold_of == fold
            options = model.get("options", {})
            scorers.append(
                learn(features[~held], self._positive[~held], seed=self._seed, **options)
            )
            scores[held] = scorers[-1](features[held])
        return CrossFitted(columns, scorers, scores)
