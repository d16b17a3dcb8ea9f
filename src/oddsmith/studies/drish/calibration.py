"""Calibrate a model's scores, and tabulate the result as the paper does."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from oddsmith.calibrators import Calibrator, make_calibrator
from oddsmith.data.splits import rows_to_calibrate
from oddsmith.numerics.bins import assign_bins, equal_count_edges
from oddsmith.studies.drish.names import calibrated_name, protocol_of

CALIBRATOR_SETTINGS = "calibrator", "bins", "calibrator_options", "seed"


def study_calibrator(settings: Mapping[str, Any], score_type: str = "margin") -> Calibrator:
    """The run's calibrator, unfitted. Every table and section of a report uses this one."""
    method = settings["calibrator"]
    offered = {"input": score_type, "bins": settings["bins"], "random_state": settings["seed"]}
    taken = {name: offered[name] for name in offered.keys() & make_calibrator(method).get_params()}
    return make_calibrator(method, **{**taken, **settings["calibrator_options"]})


def fit_calibrator(scored: pd.DataFrame, model: str, settings: Mapping[str, Any]) -> Calibrator:
    """Fit on the rows that the model's protocol sets aside for it."""
    rows = rows_to_calibrate(scored, protocol_of(model))
    calibrator = study_calibrator(settings, scored.attrs.get("score_type", "margin"))
    return calibrator.fit(rows["score"], rows["label"])


def validate_calibrator(settings: Mapping[str, Any]) -> None:
    """Fit on a few made-up rows, so that a bad option is refused before hours of training."""
    scores = np.linspace(-2, 2, 60)
    study_calibrator(settings).fit(scores, scores + np.resize([-1, 1], 60) > 0)


def bin_table(calibrated: Mapping[str, pd.DataFrame], bins: int) -> pd.DataFrame:
    """Each model's mean probability in equal-count bins of its calibration rows, highest first.

    For the paper's calibrator these are its bins. Tied scores can leave a model with fewer.
    """
    table = pd.DataFrame({"bin": np.arange(1, bins + 1)})
    for model, people in calibrated.items():
        rows = rows_to_calibrate(people, protocol_of(model))
        scores = rows["score"].to_numpy()
        distinct, counts = np.unique(scores, return_counts=True)
        edges = equal_count_edges(distinct, counts.astype(float), bins)
        from_top = len(edges) - assign_bins(scores, edges)
        table[calibrated_name(model)] = rows["probability"].groupby(from_top).mean()
    return table
