"""A campaign's policy, tried on past recipients whom it never saw."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from oddsmith import decisions, metrics, stats
from oddsmith.campaign.model import Campaign, inputs_of
from oddsmith.features.splits import is_training

_CURVE_POINTS = 200


def back_test(
    fits: Sequence[tuple[Campaign, pd.DataFrame]], *, cost: float, rounds: int, seed: int
) -> dict[str, Any]:
    """What each campaign would have earned from its own test rows, all together.

    The first is the one that scores the prospects. Any others were each fitted without one fold.
    """
    tests = [people[~is_training(people)] for _, people in fits]
    inputs = [inputs_of(test) for test in tests]
    gifts = np.concatenate([test["gift"] for test in tests])
    probability, expected = np.hstack(
        [fitted.predict(rows) for (fitted, _), rows in zip(fits, inputs, strict=True)]
    )
    campaign, people = fits[0]
    facts = {
        "learner": campaign.learner,
        "gift_inputs": campaign.gift_columns,
        "training_rows": int(is_training(people).sum()),
        "folds": len(fits) - 1,
        "people": len(gifts),
        "unknown_gifts": int(np.isnan(gifts).sum()),
        "shifted": campaign.shifted(inputs[0]),
    }
    if facts["unknown_gifts"]:
        return facts
    mail, net = decisions.mail(probability, expected, cost), gifts - cost
    gains = stats.bootstrap_sums(-net * ~mail, rounds=rounds, seed=seed)
    promise = metrics.profit_promise(gifts, probability, expected, cost)
    curve = metrics.profit_curve(gifts, probability * expected, cost)
    shown = np.unique(np.linspace(0, len(curve) - 1, _CURVE_POINTS).astype(int))
    return facts | {
        "mailed": int(mail.sum()),
        "profit": promise.realised.value,
        "promised": promise.promised,
        "shortfall": list(promise.shortfall),
        "everyone": float(net.sum()),
        "gain": [float(-net[~mail].sum()), *map(float, stats.percentile_interval(gains))],
        "curve": curve.iloc[shown].to_dict("list"),
    }
