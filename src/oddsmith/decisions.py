"""Whom to mail."""

import math

import numpy as np
from numpy.typing import ArrayLike

from oddsmith.arrays import Bools, Floats
from oddsmith.checks import as_numbers, as_probabilities, require_same_length
from oddsmith.errors import InputError

__all__ = ["expected_profit", "mail", "top_share"]


def expected_profit(probability: ArrayLike, gift: ArrayLike, cost: ArrayLike) -> Floats:
    """Probability times expected gift, less the cost, which is one number or one a person."""
    probabilities, gifts = as_probabilities(probability, "probability"), as_numbers(gift, "gift")
    costs = as_numbers(np.full(len(gifts), cost) if np.ndim(cost) == 0 else cost, "cost")
    require_same_length(probability=probabilities, gift=gifts, cost=costs)
    return probabilities * gifts - costs


def mail(probability: ArrayLike, gift: ArrayLike, cost: ArrayLike) -> Bools:
    """True for each person whose expected return exceeds the cost."""
    return expected_profit(probability, gift, cost) > 0


def top_share(priority: ArrayLike, share: float) -> Bools:
    """True for the highest `share` of people, rounded down. Of tied people the earlier row wins."""
    priorities = as_numbers(priority, "priority")
    if not 0 <= share <= 1:
        raise InputError(f"share cannot be {share!r}. Give a number from 0 to 1.")
    # In floating point 0.58 * 50 falls just short of 29.
    count = math.floor(round(share * len(priorities), 6))
    chosen = np.zeros(len(priorities), dtype=bool)
    chosen[np.argsort(-priorities, kind="stable")[:count]] = True
    return chosen
