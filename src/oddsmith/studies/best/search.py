"""Choose a policy on training rows, and apply a choice to other rows.

The probability and the gift each have a proper loss, so the best pair is the best of each.
"""

from collections.abc import Mapping
from typing import Any, TypedDict

import pandas as pd

from oddsmith.arrays import Floats
from oddsmith.calibrators.cross_fitting import deal_folds
from oddsmith.columns import FEATURE, FURTHER, GIFT_INPUT, marked
from oddsmith.features.scaling import fit_scaler, z_score
from oddsmith.features.splits import is_training
from oddsmith.studies.best import amounts
from oddsmith.studies.best.probability import Member, ProbabilitySearch


class Choice(TypedDict):
    """The best policy, and the best of those that are one SVM on the study's features."""

    members: list[Member]
    gift_model: str
    best_svm: Member


class Search:
    """Learns from the training rows of an unscaled stage table. It keeps no other row."""

    def __init__(self, people: pd.DataFrame, plan: Mapping[str, Any], seed: int) -> None:
        training = _with_further_columns(people[is_training(people)])
        self._plan = plan
        self._scalers = {mark: fit_scaler(training, mark) for mark in (FEATURE, FURTHER)}
        self._training = self._scaled(training)
        self._fold_of = deal_folds(training["label"].to_numpy(), plan["inner_folds"], seed)
        self._probability = ProbabilitySearch(self._training, self._fold_of, plan, seed)

    def choose(self) -> tuple[Choice, pd.DataFrame]:
        """The choice, and the held-out loss of everything that was tried."""
        losses = self._probability.candidates()
        ranked = sorted(losses, key=losses.__getitem__)
        learner = {name: model["learner"] for name, model in self._plan["models"].items()}
        best_svm = next(
            each[0] for each in ranked if len(each) == 1 and learner[each[0][0]] == "svm"
        )
        people = self._training.assign(probability=self._probability.held_out(ranked[0]))
        deviances = {
            name: amounts.held_out_deviance(name, people, self._fold_of)
            for name in self._plan["gift_models"]
        }
        gift_models = sorted(deviances, key=deviances.__getitem__)
        tried = [("probability", describe(each), losses[each]) for each in ranked]
        tried += [("gift", name, deviances[name]) for name in gift_models]
        return (
            Choice(members=list(ranked[0]), gift_model=gift_models[0], best_svm=best_svm),
            pd.DataFrame(tried, columns=["part", "candidate", "held_out_loss"]),
        )

    def apply(
        self, members: list[Member], gift_model: str, people: pd.DataFrame
    ) -> tuple[Floats, Floats]:
        """Each person's probability and expected gift. Their outcomes are not read."""
        new = self._scaled(_with_further_columns(people.drop(columns=["label", "gift"])))
        probability = self._probability.predict(members, new)
        training = self._training.assign(probability=self._probability.held_out(members))
        gifts = amounts.fit_gifts(gift_model, training)(new.assign(probability=probability))
        return probability, gifts

    def _scaled(self, people: pd.DataFrame) -> pd.DataFrame:
        for mark, scaler in self._scalers.items():
            people = z_score(people, scaler, mark)
        return people


def describe(members: Any) -> str:
    """The members in words."""
    parts = [f"{model} ({calibrator})" for model, calibrator in members]
    return parts[0] if len(parts) == 1 else f"the mean of {' + '.join(parts)}"


def _with_further_columns(people: pd.DataFrame) -> pd.DataFrame:
    """Gift inputs that are not features already may predict the response too."""
    gift_inputs = marked(people, GIFT_INPUT)
    new = gift_inputs.columns.difference(marked(people, FEATURE).columns, sort=False)
    return people.assign(**{FURTHER + name: gift_inputs[name] for name in new})
