"""Search a past campaign's training rows, check the choice on the rest, and refit it on all."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from oddsmith import decisions, metrics
from oddsmith.campaign.model import Campaign, outcomes_of
from oddsmith.data.columns import GIFT_INPUTS
from oddsmith.data.dataset import Dataset
from oddsmith.models.grid import SMALL_PLAN, grid_from_plan
from oddsmith.models.policy import assemble, outlier_notice
from oddsmith.models.search import Choice, Search
from oddsmith.stats.comparison import draw_sums, paired_difference

logger = logging.getLogger(__name__)

_CURVE_POINTS = 200
_OUTLIERS_NAMED = 5


def small_plan(past: Dataset) -> dict[str, Any]:
    """The plan of `MailingPolicy()`, with a gift model for any columns that are named for one."""
    if not past.names(GIFT_INPUTS):
        return SMALL_PLAN
    named = {"gamma regression on the gift inputs": {"model": "gamma", "columns": GIFT_INPUTS}}
    return SMALL_PLAN | {"gift_models": SMALL_PLAN["gift_models"] | named}


def start_search(past: Dataset, plan: Mapping[str, Any], seed: int) -> Search:
    """A search over every row of `past`."""
    for notice in outlier_notices(past):
        logger.warning("%s", notice)
    return Search(grid_from_plan(plan, seed, past.names), past.X, outcomes_of(past))


def choose_campaign(past: Dataset, plan: Mapping[str, Any], seed: int) -> tuple[Campaign, Choice]:
    """What a search of the training rows chooses, fitted on those rows."""
    training = past.training
    search = start_search(training, plan, seed)
    choice, results = search.choose()
    return Campaign.around(assemble(search.fit(choice), results), training), choice


def refit_campaign(past: Dataset, plan: Mapping[str, Any], choice: Choice, seed: int) -> Campaign:
    """That choice, fitted on the test rows too."""
    return Campaign.around(assemble(start_search(past, plan, seed).fit(choice)), past)


def outlier_notices(past: Dataset) -> list[str]:
    """A sentence for each of the first freak gifts, with its file and row."""
    outcomes = outcomes_of(past)
    return [
        f"{person['file']}, row {person['row']:,}: "
        + outlier_notice(person["gift"], outcomes.gifts[row])
        for row in outcomes.outliers[:_OUTLIERS_NAMED]
        for person in [past.people.iloc[row]]
    ]


def check_campaigns(
    fits: Sequence[tuple[Campaign, Dataset]], choice: Choice, *, cost: float, rounds: int, seed: int
) -> dict[str, Any]:
    """What each campaign would have earned from its own test rows, all together.

    The first made the `choice`. Any others each come from a whole search without one fold.
    """
    tests = [past.test for _, past in fits]
    gifts = np.concatenate([test.people["gift"] for test in tests])
    probability, expected = np.hstack(
        [campaign.predict(test.X) for (campaign, _), test in zip(fits, tests, strict=True)]
    )
    campaign, past = fits[0]
    facts = {
        "choice": choice._asdict(),
        "rows": len(past.people),
        "training_rows": len(past.people) - len(tests[0].people),
        "folds": len(fits) - 1,
        "people": len(gifts),
        "unknown_gifts": int(np.isnan(gifts).sum()),
        "shifted": campaign.shifted(tests[0].X),
        "outliers": outlier_notices(past),
    }
    if facts["unknown_gifts"]:
        return facts
    mail, net = decisions.mail(probability, expected, cost), gifts - cost
    ours, everyone = draw_sums(np.column_stack([net * mail, net]), rounds=rounds, seed=seed)
    forecast = metrics.profit_promise(gifts, probability, expected, cost)
    curve = metrics.profit_curve(gifts, probability * expected, cost)
    shown = np.unique(np.linspace(0, len(curve) - 1, _CURVE_POINTS).astype(int))
    return facts | {
        "mailed": int(mail.sum()),
        "profit": float(ours[0]),
        "everyone": float(everyone[0]),
        "predicted": forecast.promised,
        **paired_difference(ours, everyone).columns("gain"),
        **forecast.shortfall.columns("shortfall"),
        "curve": curve.iloc[shown].to_dict("list"),
    }
