"""Turn classifier scores into probabilities, and probabilities into decisions."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from oddsmith import metrics
    from oddsmith.models.policy import MailingPolicy
    from oddsmith.saving import load, save
    from oddsmith.wrappers import CalibratedClassifier

__all__ = ["CalibratedClassifier", "MailingPolicy", "load", "metrics", "save"]

# Each name is imported at first use, so that no job pays for libraries it does not need.
_HOMES = {
    "CalibratedClassifier": "wrappers",
    "MailingPolicy": "models.policy",
    "load": "saving",
    "save": "saving",
}


def __getattr__(name: str) -> object:
    if name == "metrics":
        return import_module("oddsmith.metrics")
    if name in _HOMES:
        return getattr(import_module(f"oddsmith.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'oddsmith' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
