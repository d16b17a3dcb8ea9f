"""What a campaign would have earned from past rows that it never saw, and how forecasts held."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from oddsmith.campaign.forecast import Totals
from oddsmith.campaign.model import Campaign
from oddsmith.campaign.rfm import fit_cells
from oddsmith.campaign.uplift import FitPolicy
from oddsmith.data.arms import contrast_weights, mailed_of, weights_of
from oddsmith.data.dataset import Dataset
from oddsmith.errors import InputError
from oddsmith.stats.comparison import Estimate, draw_sums, estimate, paired_difference

_CURVE_POINTS = 200
_MOST_BACKTESTS = 6
# An assumption. One or two backtests alone would give a range of no use, or one too narrow.
_PRIOR_MAILINGS, _PRIOR_MISS = 2, 0.2


@dataclass(frozen=True)
class ProfitCurve:
    """The profit so far, as a list grows."""

    letters: list[float]
    profit: list[float]


@dataclass(frozen=True, kw_only=True)
class Earnings:
    """What the test rows brought in, under "list", "everyone" and "rfm" as in a forecast."""

    lists: dict[str, Totals]
    # The profit of our list minus that of each.
    leads: dict[str, Estimate]
    curves: dict[str, ProfitCurve]
    # Our list's forecast, and how far its profit fell short of that.
    predicted: float
    shortfall: Estimate


@dataclass(frozen=True, kw_only=True)
class Validation:
    """How many test rows were mailed and how many not. With unknown gifts, so are the earnings."""

    people: int
    controls: int
    unknown_gifts: int
    earnings: Earnings | None


@dataclass(frozen=True, kw_only=True)
class Backtest:
    """A past mailing's income, and its forecast from the mailings before it."""

    mailing: str
    letters: float
    forecast: float
    income: float


def score_test_rows(campaign: Campaign, data: Dataset, rfm: Sequence[str] = ()) -> pd.DataFrame:
    """All that `validate` needs at any cost, from a campaign that saw only the training rows.

    `letters`, `responses`, `given` and `income` are terms of a sum. With a control group, income
    is what the mailed gave beyond it. `expected` and `rfm` are predictions for one letter.
    """
    test = data.test if campaign.unmailed else data.test.mailed
    people, scores = test.people, campaign.score(test.X)
    letters = weights_of(people) * mailed_of(people)
    # Taking the model's baseline off both arms leaves their difference unbiased, and steadier.
    income = contrast_weights(people) * (people["gift"].to_numpy() - scores.unmailed)
    rows = pd.DataFrame(
        {
            "mailed": mailed_of(people),
            "letters": letters,
            "responses": letters * people["label"].to_numpy(),
            "given": letters * people["gift"].to_numpy(),
            "income": income,
            "expected": scores.uplift,
        }
    )
    cells = fit_cells(data.training.mailed, rfm)
    return rows.assign(rfm=cells.predict(test.X)) if cells else rows


def validate(rows: pd.DataFrame, *, cost: float, rounds: int, seed: int) -> Validation:
    """The list that this cost gives on scored test rows, beside mailing everyone and RFM."""
    unknown = int(rows["income"].isna().sum())
    return Validation(
        people=int(rows["mailed"].sum()),
        controls=int((~rows["mailed"]).sum()),
        unknown_gifts=unknown,
        earnings=None if unknown else _earnings(rows, cost, rounds, seed),
    )


def backtest_splits(mailed: pd.DataFrame) -> list[tuple[pd.DataFrame, pd.DataFrame]]:
    """For each of the latest mailings but the first, the people before it and its own."""
    if "mailing" not in mailed:
        return []
    codes, names = mailed["mailing"].factorize()
    latest = range(1, len(names))[-_MOST_BACKTESTS:]
    return [(mailed[codes < code], mailed[codes == code]) for code in latest]


def backtest(mailed: Dataset, fit: FitPolicy) -> list[Backtest]:
    """Of the latest mailings, if there are several."""
    found = []
    for split in backtest_splits(mailed.people):
        before, then = map(mailed.subset, split)
        with suppress(InputError):  # the first mailings may have too few gifts
            campaign = Campaign.around(fit(before), before).corrected(before)
            probability, gift = campaign.predict(then.X)
            weights, given = weights_of(then.people), then.people["gift"].to_numpy()
            found.append(
                Backtest(
                    mailing=str(then.people["mailing"].iloc[0]),
                    letters=float(weights.sum()),
                    forecast=float(weights @ (probability * gift)),
                    income=float(weights @ np.where(np.isnan(given), gift, given)),
                )
            )
    return found


def campaign_error(ratios: Sequence[float]) -> float:
    """The half-width of a 95% interval for the log of the next mailing's income over its forecast.

    It is Student's, about 0, so that a steady bias widens it as scatter does. With no backtest it
    rests on the assumed misses alone.
    """
    squares = np.log(np.clip(ratios, 0.05, None)) ** 2
    freedom = len(ratios) + _PRIOR_MAILINGS
    variance = (squares.sum() + _PRIOR_MAILINGS * _PRIOR_MISS**2) / freedom
    return float(stdtrit(freedom, 0.975) * np.sqrt(variance))


def _earnings(rows: pd.DataFrame, cost: float, rounds: int, seed: int) -> Earnings:
    rankings = {"list": rows["expected"], **({"rfm": rows["rfm"]} if "rfm" in rows else {})}
    lists = {name: each > cost for name, each in rankings.items()}
    lists["everyone"] = pd.Series(True, rows.index)
    net = rows["income"] - cost * rows["letters"]
    expected = (rows["expected"] - cost) * rows["letters"] * lists["list"]
    terms = np.column_stack([expected, *(net * mail for mail in lists.values())])
    predicted, *replicates = draw_sums(terms, rounds=rounds, seed=seed)
    profits = dict(zip(lists, replicates, strict=True))
    return Earnings(
        lists={name: _totals(rows[lists[name]], cost, estimate(profits[name])) for name in lists},
        leads={name: paired_difference(profits["list"], profits[name]) for name in lists},
        curves={name: _curve(rows["letters"], net, each) for name, each in rankings.items()},
        predicted=float(predicted[0]),
        shortfall=paired_difference(predicted, profits["list"]),
    )


def _totals(rows: pd.DataFrame, cost: float, profit: Estimate) -> Totals:
    sums = {name: float(rows[name].sum()) for name in ("letters", "responses", "given", "income")}
    return Totals(**sums, cost=cost * sums["letters"], **profit.columns("profit"))


def _curve(
    letters: "pd.Series[float]", net: "pd.Series[float]", priority: "pd.Series[float]"
) -> ProfitCurve:
    """People who tie come in together."""
    steps = pd.DataFrame({"letters": letters, "profit": net}).groupby(-priority).sum().cumsum()
    shown = steps.iloc[np.unique(np.linspace(0, len(steps) - 1, _CURVE_POINTS).astype(int))]
    return ProfitCurve([0.0, *shown["letters"]], [0.0, *shown["profit"]])
