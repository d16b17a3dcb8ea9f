"""Zadrozny and Elkan's trees, beside the study's classifiers."""

import pandas as pd

from oddsmith.arrays import Floats
from oddsmith.learners.trees import fit_bagged_trees, fit_tree
from oddsmith.studies.questions.campaign import BINNED_NAIVE_BAYES, Campaign
from oddsmith.studies.questions.svm_settings import PAPER_SVM

BAGGED = "Bagged curtailed trees"


def trees(campaign: Campaign, svm_scores: Floats, bags: int) -> pd.DataFrame:
    """Trees need no calibration rows, so they learn from all the training rows."""
    training, seed = campaign.rows("fit", "calibration"), campaign.seed
    # Their rule: enough rows to expect ten positives, which is 200 at a 5% base rate.
    rows = round(10 / training.positive.mean())
    models = {
        "Unpruned tree": fit_tree(*training, seed=seed),
        "Smoothed tree": fit_tree(*training, smoothing=rows, seed=seed),
        f"Curtailed at {rows // 2} rows": fit_tree(*training, curtail=rows // 2, seed=seed),
        f"Curtailed at {rows} rows": fit_tree(*training, curtail=rows, seed=seed),
        "Smoothed and curtailed": fit_tree(*training, smoothing=rows, curtail=rows, seed=seed),
        BAGGED: fit_bagged_trees(*training, curtail=rows, bags=bags, seed=seed),
    }
    variants = {name: model(campaign.rows("test").features) for name, model in models.items()}
    variants |= {
        PAPER_SVM: campaign.binned(svm_scores),
        BINNED_NAIVE_BAYES: campaign.binned_naive_bayes(),
    }
    return campaign.compare("On the study's features", variants, BINNED_NAIVE_BAYES)
