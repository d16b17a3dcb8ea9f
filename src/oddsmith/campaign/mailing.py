"""The mailing list and its forecast, and the same policy tried on past recipients."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from oddsmith import decisions, metrics, stats
from oddsmith.arrays import Bools, Floats
from oddsmith.campaign.drift import shifted
from oddsmith.campaign.model import Campaign, inputs_of
from oddsmith.datasets.exclusions import is_excluded
from oddsmith.datasets.reading import require_unique_ids
from oddsmith.features.splits import is_training
from oddsmith.files.conventions import Conventions
from oddsmith.files.tables import read_columns
from oddsmith.stats.intervals import normal_quantile

_CURVE_POINTS = 200


def draw_up_list(
    campaign: Campaign, paths: Mapping[str, str], settings: Mapping[str, Any]
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The prospects with those to mail first, by expected profit, and the forecast."""
    key, cost_column = settings["id"], settings["cost_column"]
    conventions = {role: Conventions.of(settings["files"][role]) for role in paths}
    columns = [*filter(None, [key, cost_column]), *campaign.columns]
    table = read_columns(Path(paths["prospects"]), columns, conventions["prospects"])
    if key:
        require_unique_ids(table, key)
    inputs = campaign.read(table)
    probability, gift = campaign.predict(inputs)
    cost = (
        table.amounts(cost_column) if cost_column else np.full(len(gift), float(settings["cost"]))
    )
    allowed = np.ones(len(gift), dtype=bool)
    if "do_not_mail" in paths:
        allowed = ~is_excluded(table, key, Path(paths["do_not_mail"]), conventions["do_not_mail"])
    profit = decisions.expected_profit(probability, gift, cost)
    mail = decisions.within_limits(
        profit * allowed, cost, budget=settings["budget"], top=settings["quota"]
    )
    ranked = pd.DataFrame(
        {
            "id": (table.cells[key] if key else table.cells.index.astype(str)).to_numpy(),
            "probability": probability,
            "expected_gift": gift,
            "expected_profit": profit,
            "mail": mail,
            "do_not_mail": ~allowed,
        }
    ).sort_values(["mail", "expected_profit"], ascending=False, kind="stable")
    forecast = {
        "people": len(mail),
        "excluded": int((~allowed).sum()),
        "worth_mailing": int((allowed & (profit > 0)).sum()),
        "list": _forecast(campaign, probability, gift, cost, mail),
        "everyone": _forecast(campaign, probability, gift, cost, allowed),
        "shifted": shifted(inputs, campaign.profile),
    }
    return ranked, forecast


def _forecast(
    campaign: Campaign, probability: Floats, gift: Floats, cost: Floats, chosen: Bools
) -> dict[str, float]:
    """The 95% range covers who happens to give and how much, and our error in the overall level."""
    incomes, spent = (probability * gift)[chosen], cost[chosen].sum()
    luck = campaign.gift_spread * incomes @ gift[chosen] - incomes @ incomes
    reach = normal_quantile(0.95) * np.sqrt(luck + (campaign.relative_error * incomes.sum()) ** 2)
    profit = incomes.sum() - spent
    return {
        "mailed": int(chosen.sum()),
        "donors": float(probability[chosen].sum()),
        "cost": float(spent),
        "profit": float(profit),
        "low": float(max(profit - reach, -spent)),
        "high": float(profit + reach),
    }


def back_test(
    campaign: Campaign, people: pd.DataFrame, *, cost: float, rounds: int, seed: int
) -> dict[str, Any]:
    """What the policy would have earned from the test rows, which no choice has seen."""
    test = people[~is_training(people)]
    inputs, gifts = inputs_of(test), test["gift"].to_numpy()
    probability, expected = campaign.predict(inputs)
    facts = {
        "learner": campaign.learner,
        "gift_inputs": list(campaign.gift_model.coefficients),
        "training_rows": len(people) - len(test),
        "people": len(test),
        "unknown_gifts": int(np.isnan(gifts).sum()),
        "shifted": shifted(inputs, campaign.profile),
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
