"""Fit learners in every trial of a problem, and keep their scores for any calibrator."""

import hashlib
import json
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn import config_context
from sklearn.model_selection import ParameterGrid

from oddsmith.columns import FEATURE, marked
from oddsmith.features.encoding import Encoder
from oddsmith.files.stages import read_table, write_table
from oddsmith.learners.table import LEARNERS
from oddsmith.studies.experiment.runs import score_columns
from oddsmith.studies.experiment.trials import draw_trials

logger = logging.getLogger(__name__)


def refresh_scores(
    problem_path: Path, paths: Mapping[str, Path], plan: Mapping[str, Any], code: str
) -> None:
    """Write each learner's scores to its path, unless those there came from the same recipe."""
    problem, content = read_table(problem_path), problem_path.read_bytes()
    for name, path in paths.items():
        recipe = plan["experiment"], plan["learners"][name], plan["seed"]
        key = hashlib.sha256(content + json.dumps([*recipe, code]).encode()).hexdigest()
        if path.exists() and read_table(path).attrs.get("key") == key:
            logger.info("Keeping the scores of %s", name)
            continue
        scores = fit_learner(problem, *recipe)
        scores.attrs["key"] = key
        write_table(scores, path)


def fit_learner(
    problem: pd.DataFrame, experiment: Mapping[str, Any], model: Mapping[str, Any], seed: int
) -> pd.DataFrame:
    """The score of each trial's rows, from each setting fitted on each set of training rows."""
    learner, encoder, tables = LEARNERS[model["learner"]], Encoder(marked(problem, FEATURE)), []
    for number, trial in enumerate(draw_trials(problem["label"].to_numpy(), experiment, seed)):
        logger.info("%s, trial %d of %d", model["learner"], number + 1, experiment["trials"])
        features = encoder.encode(trial.rows, trial.training)
        fits = {name: getattr(trial, name) for name in experiment["fits"]}
        fits |= {f"round {index}": drawn for index, drawn in enumerate(trial.rounds)}
        columns: dict[str, Any] = {"trial": number, "row": trial.rows, "gives": learner.gives}
        for fit, rows in fits.items():
            for options in ParameterGrid(model.get("grid", {})):
                # scikit-learn's checks take as long as a small fit.
                with config_context(assume_finite=True, skip_parameter_validation=True):
                    scorer = learner.fit(
                        features[rows], trial.labels[rows], seed=seed + len(columns), **options
                    )
                    columns |= score_columns(fit, options, scorer(features))
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables)
