"""The solvers by name. Each module has the same `solve`, and is imported only when asked for."""

from importlib import import_module
from typing import Protocol

from oddsmith.arrays import Bools, Floats
from oddsmith.checks import require_choice
from oddsmith.svm.model import Model
from oddsmith.svm.problem import Problem

SOLVERS = {
    "libsvm": "oddsmith.svm.libsvm",
}


class Solver(Protocol):
    def __call__(
        self,
        features: Floats,
        positive: Bools,
        problem: Problem,
        *,
        weights: Floats | None = None,
        cache_mb: float = ...,
    ) -> Model: ...


def get_solver(name: str) -> Solver:
    """The `solve` function of the named solver."""
    require_choice(name, "solver", SOLVERS)
    return import_module(SOLVERS[name]).solve
