"""How scores and measurements are stored, and read back."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from oddsmith.arrays import Floats
from oddsmith.files.stages import read_table
from oddsmith.studies.experiment.trials import Trial, draw_trials

_JOINT = " | "


@dataclass(frozen=True)
class Run:
    """One learner in one trial. `scores` holds every row's, by fit and then by setting."""

    learner: str
    gives: str
    number: int
    trial: Trial
    scores: dict[str, dict[str, Floats]]

    def only(self, fit: str) -> Floats:
        """The scores of a learner that has one setting."""
        (scores,) = self.scores[fit].values()
        return scores

    def record(self, **measurements: Any) -> dict[str, Any]:
        """A row of a table of measurements."""
        return {"learner": self.learner, "trial": self.number, **measurements}


def score_columns(fit: str, options: Mapping[str, Any], scores: Floats) -> dict[str, Floats]:
    """A column for each class; of two classes, for the second alone."""
    setting = ", ".join(f"{name}={value}" for name, value in options.items()) or "default"
    by_class = enumerate(scores.reshape(len(scores), -1).T)
    return {_JOINT.join([fit, setting, str(label)]): column for label, column in by_class}


def read_runs(
    problem: pd.DataFrame,
    tables: Iterable[tuple[str, pd.DataFrame]],
    experiment: Mapping[str, Any],
    seed: int,
) -> Iterator[Run]:
    """Every run in `tables`, which pairs each learner's name with its stored scores."""
    trials = list(draw_trials(problem["label"].to_numpy(), experiment, seed))
    for learner, table in tables:
        columns: dict[str, dict[str, list[str]]] = {}
        for name in table.filter(like=_JOINT).columns:
            fit, setting, _ = name.split(_JOINT)
            columns.setdefault(fit, {}).setdefault(setting, []).append(name)
        for number, (_, rows) in enumerate(table.groupby("trial")):
            scores = {
                fit: {
                    setting: np.array([rows[name] for name in names]).T.squeeze()
                    for setting, names in settings.items()
                }
                for fit, settings in columns.items()
            }
            yield Run(learner, rows["gives"].iloc[0], number, trials[number], scores)


def read_measurements(paths: Iterable[str]) -> dict[str, pd.DataFrame]:
    """The problems' tables, joined by the name of the folder that they are in."""
    by_folder: dict[str, list[pd.DataFrame]] = {}
    for path in paths:
        by_folder.setdefault(Path(path).parent.name, []).append(read_table(path))
    return {name: pd.concat(tables, ignore_index=True) for name, tables in by_folder.items()}
