"""Two classifiers' scores, raw and after Platt's method and isotonic regression."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from oddsmith.calibrators import Isotonic, Platt
from oddsmith.studies.experiment.measures import calibrated, stretched
from oddsmith.studies.experiment.runs import Run


def measure(
    problem: pd.DataFrame, runs: Iterable[Run], plan: Mapping[str, Any]
) -> dict[str, pd.DataFrame]:
    """Every test row's probabilities."""
    tables = []
    for run in runs:
        scores, trial = run.only("fit"), run.trial
        columns: dict[str, np.ndarray] = {
            "label": trial.labels,
            "raw": stretched(scores, trial.calibration) if run.gives == "margin" else scores,
            "Platt": calibrated(Platt(input=run.gives), scores, trial.labels, trial.calibration),
            "isotonic": calibrated(Isotonic(), scores, trial.labels, trial.calibration),
        }
        tables.append(pd.DataFrame(columns)[trial.test].assign(learner=run.learner))
    return {"probabilities": pd.concat(tables)}
