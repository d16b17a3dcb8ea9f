"""Support vector machines with a penalty for each class."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from oddsmith.svm.estimator import SVM

__all__ = ["SVM"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that reading or scoring a model does not load scikit-learn.
    if name == "SVM":
        return import_module("oddsmith.svm.estimator").SVM
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
