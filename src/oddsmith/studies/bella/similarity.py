"""`SimilarityBinning` on stored scores, with a problem's attributes encoded only once."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from oddsmith.arrays import Floats
from oddsmith.studies.experiment.trials import Trial
from oddsmith.wrappers import attributes
from oddsmith.wrappers.neighbours import Distances, Voters, neighbour_shares


class Similarity:
    def __init__(self, table: pd.DataFrame) -> None:
        categories = attributes.find_categories(table, None)
        self._encoded = attributes.encode(table, categories)
        self._categorical = np.array([names is not None for names in categories])

    def finder(self, trial: Trial, held: slice, scores: Floats) -> Callable[..., Floats]:
        """A function that gives the class shares among each test row's nearest `held` rows."""
        rows, labels = np.hstack([self._encoded[trial.rows], scores]), trial.labels[held]
        categorical = np.append(self._categorical, np.zeros(scores.shape[1], dtype=bool))
        voters = Voters(labels, np.ones(len(labels)), trial.labels.max() + 1)

        def find(count: int, *, by_gain: bool = False, by_distance: bool = False) -> Floats:
            weights = np.ones(len(categorical))
            if by_gain:
                columns = zip(rows[held].T, categorical, strict=True)
                weights[:] = [
                    attributes.gain_ratio(*each, labels, voters.weights) for each in columns
                ]
            distances = Distances(rows[held], categorical, weights)
            count = min(count, len(labels))
            return neighbour_shares(
                rows[trial.test], distances, voters, count, by_distance=by_distance
            )

        return find
