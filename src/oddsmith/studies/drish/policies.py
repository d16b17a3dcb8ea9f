"""Each classifier's probability for each person, and whether it mails them."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import expit

from oddsmith import decisions
from oddsmith.columns import MAIL, PROBABILITY
from oddsmith.features.splits import is_training
from oddsmith.studies.drish import names


def decide(
    people: pd.DataFrame, calibrated: Mapping[str, pd.DataFrame], cost: float
) -> pd.DataFrame:
    """Add the calibrated models and the paper's baselines to `people`, who have expected gifts."""
    svms = {model: rows for model, rows in calibrated.items() if model != names.NAIVE_BAYES_MODEL}
    naive_bayes = calibrated[names.NAIVE_BAYES_MODEL]
    probabilities = {
        **{names.calibrated_name(model): rows["probability"] for model, rows in svms.items()},
        names.NAIVE_BAYES: expit(naive_bayes["score"]),
        names.BINNED_NAIVE_BAYES: naive_bayes["probability"],
        names.BASE_RATE: np.full(len(people), people["label"][is_training(people)].mean()),
        names.ALL_ONE: np.ones(len(people)),
    }
    added = {}
    for name, probability in probabilities.items():
        added[PROBABILITY + name] = probability
        added[MAIL + name] = decisions.mail(probability, people["expected_gift"], cost)
    return people.assign(**added)
