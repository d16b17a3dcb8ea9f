"""Random divisions of a problem's rows, the same for every learner."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from oddsmith.arrays import Ints


@dataclass(frozen=True)
class Trial:
    """Some of a problem's `rows`, in order: those to fit on, to calibrate on, and to test on.

    Every other index counts places in that order. `rounds` are bootstrap samples of `training`.
    """

    rows: Ints
    labels: Ints
    fit: slice
    calibration: slice
    test: slice
    rounds: list[Ints]

    @property
    def training(self) -> slice:
        return slice(0, self.calibration.stop)

    def out_of_bag(self, drawn: Ints) -> Ints:
        return np.flatnonzero(np.bincount(drawn, minlength=self.training.stop) == 0)


def draw_trials(labels: Ints, experiment: Mapping[str, Any], seed: int) -> Iterator[Trial]:
    """`experiment["split"]` gives the fit and calibration rows, as counts or as shares."""
    for number in range(experiment["trials"]):
        random = np.random.default_rng([seed, number])
        rows = stratified_order(labels, random)[: experiment.get("rows")]
        sizes = (experiment["split"][part] for part in ("fit", "calibration"))
        fit, end = np.cumsum([round(size * len(rows)) if size < 1 else size for size in sizes])
        rounds = [
            _bootstrap(labels[rows[:end]], random) for _ in range(experiment.get("rounds", 0))
        ]
        yield Trial(rows, labels[rows], slice(0, fit), slice(fit, end), slice(end, None), rounds)


def stratified_order(labels: Ints, random: np.random.Generator) -> Ints:
    """A random order in which every stretch holds each class in nearly its true share."""
    place = np.empty(len(labels))
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        place[members] = (random.permutation(len(members)) + random.random()) / len(members)
    return np.argsort(place)


def _bootstrap(labels: Ints, random: np.random.Generator) -> Ints:
    classes = (np.flatnonzero(labels == label) for label in np.unique(labels))
    return np.concatenate([random.choice(members, len(members)) for members in classes])
