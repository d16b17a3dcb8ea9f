"""Run the searched policy and the paper's two on rows that none of them has seen."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from oddsmith.arrays import Floats
from oddsmith.columns import EXPECTED_GIFT, PROBABILITY, about_people
from oddsmith.features.scaling import fit_scaler, z_score
from oddsmith.features.splits import is_training, resplit
from oddsmith.studies.best.judging import BEST, BEST_SVM
from oddsmith.studies.best.search import Choice, Search, describe
from oddsmith.studies.drish import names
from oddsmith.studies.drish.amounts import expected_gifts
from oddsmith.studies.questions.campaign import Campaign
from oddsmith.studies.questions.grids import paper_setting, scores_of


def nested(
    people: pd.DataFrame, plan: Mapping[str, Any], paper: Mapping[str, Any], seed: int
) -> pd.DataFrame:
    """Predict each fold of the training rows, from a whole search that is made without it."""
    folds, predicted = plan["outer_folds"], []
    for fold in range(1, folds + 1):
        rows = resplit(
            people, calibration_share=paper["calibration_share"], seed=seed, fold=(fold, folds)
        )
        search = Search(rows, plan, seed)
        choice, _ = search.choose()
        predicted.append(
            predict_unseen(rows, search, choice, paper, seed).assign(
                fold=fold,
                chosen_probability=describe(choice["members"]),
                chosen_gift=choice["gift_model"],
            )
        )
    return pd.concat(predicted)


def predict_unseen(
    people: pd.DataFrame, search: Search, choice: Choice, paper: Mapping[str, Any], seed: int
) -> pd.DataFrame:
    """Each policy's probability and expected gift for the rows whose part is test."""
    training = is_training(people)
    unseen = people[~training]
    campaign = Campaign(
        z_score(people, fit_scaler(people[training])),
        seed,
        paper["bins"],
        paper["naive_bayes_intervals"],
    )
    fit = campaign.among("fit")
    svm = campaign.binned(scores_of(campaign, paper_setting(paper), fit, ~fit))
    paper_gifts = expected_gifts(people, method=paper["gift_model"])[1][~training]
    policies = {
        BEST: search.apply(choice["members"], choice["gift_model"], unseen),
        BEST_SVM: search.apply([choice["best_svm"]], choice["gift_model"], unseen),
        names.svm_name("split", paper["c_pos_reference"]): (svm, paper_gifts),
        names.BINNED_NAIVE_BAYES: (campaign.binned_naive_bayes(), paper_gifts),
    }
    columns: dict[str, Floats] = {}
    for name, (probability, gifts) in policies.items():
        columns |= {PROBABILITY + name: probability, EXPECTED_GIFT + name: gifts}
    return about_people(unseen, **columns)
