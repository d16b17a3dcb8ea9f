"""Z-scores, with statistics from training rows alone."""

import pandas as pd

from oddsmith.columns import FEATURE, marked
from oddsmith.errors import InputError

Scaler = dict[str, dict[str, float]]


def fit_scaler(training_rows: pd.DataFrame, mark: str = FEATURE) -> Scaler:
    """The mean and standard deviation of each feature. A constant feature gets a scale of 1."""
    scaler = {}
    for name, values in marked(training_rows, mark).items():
        if values.isna().all():
            raise InputError(f'The feature "{name}" is empty in every training row. Leave it out.')
        scale = values.std(ddof=0) if values.nunique() > 1 else 1.0
        scaler[str(name)] = {"mean": float(values.mean()), "scale": float(scale)}
    return scaler


def z_score(rows: pd.DataFrame, scaler: Scaler, mark: str = FEATURE) -> pd.DataFrame:
    """Scale each feature. A missing value becomes 0, which is the training mean."""
    scaled = {
        mark + name: ((rows[mark + name] - moments["mean"]) / moments["scale"]).fillna(0.0)
        for name, moments in scaler.items()
    }
    return rows.assign(**scaled)
