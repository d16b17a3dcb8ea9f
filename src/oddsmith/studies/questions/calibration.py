"""Question 4: calibrators, bin counts and protocols, on the same SVM."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.frozen import FrozenEstimator

from oddsmith.arrays import Floats
from oddsmith.calibrators import CALIBRATORS, make_calibrator
from oddsmith.calibrators.cross_fitting import tolerating_bad_models
from oddsmith.studies.questions.campaign import Campaign
from oddsmith.studies.questions.grids import Setting
from oddsmith.svm import SVM
from oddsmith.wrappers import CalibratedClassifier, ModeratedSVM, SimilarityBinning

logger = logging.getLogger(__name__)

METHOD, BINS, PROTOCOL = "method", "bins", "protocol"
ONE_SPLIT, CROSS_FITTED = "one split", "5 folds, averaged"


def calibrators(
    campaign: Campaign, name: str, setting: Setting, bin_counts: Sequence[int]
) -> pd.DataFrame:
    """Three groups for the SVM called `name`, each against the paper's binning."""
    svm = SVM(c_pos=setting.c_pos, c_neg=setting.c_neg, gamma=setting.gamma, solver="fast")
    scores = svm.fit(*campaign.rows("fit")).decision_function(campaign.everyone.features)
    by_bins = {
        f"{bins} bins": replace(campaign, bins=bins).binned(scores)
        for bins in sorted({*bin_counts, campaign.bins})
    }
    logger.info("Cross-fitting %s", setting.label)
    binning = make_calibrator("binning", bins=campaign.bins)
    with tolerating_bad_models():
        methods = _methods(campaign, svm, scores)
        cross_fitted = CalibratedClassifier(svm, binning, cv=5).fit(
            *campaign.rows("fit", "calibration")
        )
    protocols = {
        ONE_SPLIT: methods["binning"],
        CROSS_FITTED: cross_fitted.predict_proba(campaign.rows("test").features)[:, 1],
    }
    return pd.concat(
        [
            campaign.compare(f"{name}: {METHOD}", methods, "binning"),
            campaign.compare(f"{name}: {BINS}", by_bins, f"{campaign.bins} bins"),
            campaign.compare(f"{name}: {PROTOCOL}", protocols, ONE_SPLIT),
        ]
    )


def _methods(campaign: Campaign, svm: SVM, scores: Floats) -> dict[str, Floats]:
    calibration, test = campaign.rows("calibration"), campaign.rows("test")
    methods = {}
    for name in CALIBRATORS:
        logger.info("Calibrating by %s", name)
        calibrator = make_calibrator(name, input="margin")
        calibrator.fit(scores[campaign.among("calibration")], calibration.positive)
        methods[name] = calibrator.predict(scores[campaign.among("test")])
    methods["binning"] = campaign.binned(scores)

    logger.info("Calibrating by Kwok's method and by similarity")
    kwok = ModeratedSVM(FrozenEstimator(svm), random_state=campaign.seed).fit(*campaign.rows("fit"))
    # Bella's ten neighbours would hold no donor at a 5% base rate. This many hold about 25.
    neighbours = int(np.clip(25 / calibration.positive.mean(), 1, len(calibration.positive)))
    similarity = SimilarityBinning(svm, cv="prefit", neighbours=neighbours).fit(*calibration)
    return methods | {
        "Kwok": kwok.predict_proba(test.features)[:, 1],
        "similarity binning": similarity.predict_proba(test.features)[:, 1],
    }
