"""Choose and fit a campaign's models, by cross-validation on its training rows."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from oddsmith import metrics
from oddsmith.arrays import Bools, Floats, Ints
from oddsmith.calibrators import Platt
from oddsmith.calibrators.cross_fitting import deal_folds, tolerating_bad_models
from oddsmith.campaign.drift import profile_of
from oddsmith.campaign.model import Campaign, design, inputs_of
from oddsmith.columns import GIFT_INPUT, marked
from oddsmith.errors import InputError
from oddsmith.features.recipes import Recipe
from oddsmith.features.scaling import fit_scaler
from oddsmith.features.splits import is_training
from oddsmith.gifts import GiftModel
from oddsmith.learners.additive import Additive
from oddsmith.svm import approximate
from oddsmith.svm.model import Model
from oddsmith.svm.problem import Kernel, Problem, balancing_ratio

logger = logging.getLogger(__name__)

_FOLDS = 5
_FEWEST_DONORS = 10


def fit_campaign(
    people: pd.DataFrame, recipes: dict[str, dict[str, Recipe]], *, seed: int
) -> Campaign:
    """The learner with the least held-out log-loss after Platt's method, and a gift model."""
    people = people[is_training(people)]
    inputs, positive, gifts = (
        inputs_of(people),
        people["label"].to_numpy(),
        people["gift"].to_numpy(),
    )
    donors = positive & np.isfinite(gifts)
    if min((gifts > 0).sum(), (~positive).sum()) < _FEWEST_DONORS:
        raise InputError(
            f"The training rows hold {(gifts > 0).sum()} known gifts and {(~positive).sum()} "
            f"people who gave nothing. Supply at least {_FEWEST_DONORS} of each."
        )
    scaler = fit_scaler(inputs, mark="")
    gappy = list(inputs.columns[inputs.isna().any()])
    features, fold_of = design(inputs, scaler, gappy), deal_folds(positive, _FOLDS, seed)
    tried = {
        name: _cross_fit(name, fit, features, positive, fold_of)
        for name, fit in _learners(seed).items()
    }
    learner = min(tried, key=lambda name: metrics.log_loss(positive, tried[name][2]))
    members, calibrator, _ = tried[learner]

    named_inputs = list(marked(people, GIFT_INPUT).columns)
    gift_model = _fit_gifts(inputs[donors], gifts[donors], named_inputs, seed)
    largest = float(gifts[donors].max())
    expected = gift_model.predict(inputs[donors]).clip(gifts[donors].mean() / 10, largest)
    spread = float(np.mean((gifts[donors] / expected) ** 2))
    # Sampling errors of the response rate and of the mean gift.
    variance = (1 - positive.mean()) / positive.sum() + gifts[donors].var() / (
        gifts[donors].mean() ** 2 * donors.sum()
    )
    return Campaign(
        recipes=recipes,
        scaler=scaler,
        gappy=gappy,
        learner=learner,
        members=members,
        calibrator=calibrator,
        gift_model=gift_model,
        profile=profile_of(inputs),
        gift_spread=max(spread, 1.0),
        relative_error=float(np.sqrt(variance)),
        largest_gift=largest,
    )


Fit = Callable[[Floats, Bools], Additive | Model]


def _learners(seed: int) -> Mapping[str, Fit]:
    def svm(features: Floats, positive: Bools, c_neg: float) -> Model:
        kernel = Kernel("rbf", 0.5 / features.shape[1])
        problem = Problem(c_neg * balancing_ratio(positive), c_neg, kernel)
        return approximate.solve(features, positive, problem, landmarks=100, seed=seed)

    return {
        **{f"additive logistic, C {c:g}": partial(Additive.fit, c=c) for c in (0.01, 0.1, 1, 10)},
        **{f"approximate SVM, C- {c:g}": partial(svm, c_neg=c) for c in (0.03, 1)},
    }


def _cross_fit(
    name: str, fit: Fit, features: Floats, positive: Bools, fold_of: Ints
) -> tuple[list[Additive | Model], Platt, Floats]:
    """A model for each fold, a calibrator for their held-out scores, and what it makes of them."""
    members, scores = [], np.empty(len(positive))
    for fold in range(_FOLDS):
        logger.info("%s, fold %d of %d", name, fold + 1, _FOLDS)
        held = fold_of == fold
        members.append(fit(features[~held], positive[~held]))
        scores[held] = members[-1].decision_values(features[held])
    with tolerating_bad_models():
        calibrator = Platt().fit(scores, positive)
    return members, calibrator, calibrator.predict(scores)


def _fit_gifts(inputs: pd.DataFrame, gifts: Floats, named: list[str], seed: int) -> GiftModel:
    """On no inputs, those `named` for it, or all: whichever has the least held-out error."""
    fold_of = np.random.default_rng(seed).permutation(len(gifts)) % _FOLDS

    def error(columns: list[str]) -> float:
        return sum(
            np.abs(
                _unbiased(inputs[columns][~held], gifts[~held]).predict(inputs[held]) - gifts[held]
            ).sum()
            for held in (fold_of == fold for fold in range(_FOLDS))
        )

    choices = [each for each in ([], named, list(inputs.columns)) if 5 * len(each) <= len(gifts)]
    return _unbiased(inputs[min(choices, key=error)], gifts)


def _unbiased(inputs: pd.DataFrame, gifts: Floats) -> GiftModel:
    """A robust fit discounts large gifts, so it is scaled until it gives the true total."""
    model = GiftModel.fit(inputs, gifts, method="robust")
    factor = float(gifts.sum() / (model.predict(inputs).sum() or 1))
    coefficients = {name: factor * weight for name, weight in model.coefficients.items()}
    return replace(model, intercept=factor * model.intercept, coefficients=coefficients)
