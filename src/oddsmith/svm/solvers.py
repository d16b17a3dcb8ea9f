"""The solvers by name. Each module has the same `solve`, and is imported only when asked for."""

from collections.abc import Callable
from importlib import import_module
from typing import Protocol

from oddsmith.arrays import Bools, Floats
from oddsmith.checks import require_choice
from oddsmith.errors import InputError
from oddsmith.svm.model import Model
from oddsmith.svm.problem import Problem

SOLVERS = {
    "libsvm": "oddsmith.svm.libsvm",
    "fast": "oddsmith.svm.fast",
    "approximate": "oddsmith.svm.approximate",
}


# Five times the Cup's rows. Time grows with their square, so LIBSVM needs hours here.
MOST_EXACT_ROWS = 500_000


def require_tractable(rows: int, solver: str) -> None:
    """Refuse an exact fit that would seem never to end."""
    if solver != "approximate" and rows > MOST_EXACT_ROWS:
        raise InputError(
            f"An exact SVM takes at most {MOST_EXACT_ROWS:,} rows, and there are {rows:,}. "
            'Set solver to "approximate".'
        )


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


def get_scorer(name: str) -> Callable[[Model, Floats], Floats]:
    """The function from a model and rows to decision values that goes with the named solver."""
    require_choice(name, "solver", SOLVERS)
    return getattr(import_module(SOLVERS[name]), "decision_values", Model.decision_values)
