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


def within_limits(
    profit: Floats, cost: Floats, *, budget: float | None = None, top: int | None = None
) -> Bools:
    """True for the best of those whose expected `profit` is above 0. The earlier row wins a tie.

    A budget goes to the most profit for the money, passing over anyone whom it no longer covers.
    That is the best list if costs are equal, and otherwise within one person's profit of it.
    """
    waiting = np.flatnonzero(profit > 0)
    waiting = waiting[np.argsort(-profit[waiting], kind="stable")]
    chosen = np.zeros(len(profit), dtype=bool)
    if budget is None or round(cost[waiting[:top]].sum() - budget, 6) <= 0:
        chosen[waiting[:top]] = True
        return chosen
    waiting = waiting[np.argsort(cost[waiting] / profit[waiting], kind="stable")]
    places = len(profit) if top is None else top
    while places and len(waiting := waiting[np.round(cost[waiting] - budget, 6) <= 0]):
        count = min(places, int((np.round(cost[waiting].cumsum() - budget, 6) <= 0).sum()))
        taken, waiting = waiting[:count], waiting[count:]
        chosen[taken], budget, places = True, budget - cost[taken].sum(), places - count
    return chosen
