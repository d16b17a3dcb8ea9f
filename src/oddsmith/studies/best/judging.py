"""What each policy earns on unseen rows, and its paired gap from the searched one."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from oddsmith import decisions, stats
from oddsmith.columns import EXPECTED_GIFT, PROBABILITY, marked
from oddsmith.studies.paired import squared_errors

BEST, BEST_SVM, EVERYONE = "BEST", "BEST SVM", "MAIL EVERYONE"


def judge_policies(
    repeats: Sequence[pd.DataFrame], split: str, *, cost: float, rounds: int, seed: int
) -> pd.DataFrame:
    """A row a policy. Each table in `repeats` predicts the same people; figures are their means.

    Intervals resample people, with all their repeats. Profit is NaN if any gift is unknown.
    """
    repeats = [people.sort_values("row") for people in repeats]
    policies = list(marked(repeats[0], PROBABILITY).columns)
    positive, net_gift = repeats[0]["label"].to_numpy(), repeats[0]["gift"].to_numpy() - cost
    # These three are indexed by repeat, person and policy.
    probability, expected = (
        np.stack([marked(people, mark).to_numpy() for people in repeats])
        for mark in (PROBABILITY, EXPECTED_GIFT)
    )
    mailed = decisions.mail(probability.ravel(), expected.ravel(), cost).reshape(expected.shape)
    mailed = np.dstack([mailed, np.ones(mailed.shape[:2])])

    table = pd.DataFrame({"policy": [*policies, EVERYONE], "split": split})
    errors = squared_errors(positive[:, None], probability).mean(axis=0) / len(positive)
    profits = mailed.mean(axis=0) * np.nan_to_num(net_gift)[:, None]
    for measure, terms in (("mse", errors), ("profit", profits)):
        totals, draws = terms.sum(axis=0), stats.bootstrap_sums(terms, rounds=rounds, seed=seed)
        for name, values, resampled in (
            (measure, totals, draws),
            (f"best_less_{measure}", totals[0] - totals, draws[:, :1] - draws),
        ):
            low, high = stats.percentile_interval(resampled)
            table = table.join(
                pd.DataFrame({name: values, f"{name}_low": low, f"{name}_high": high})
            )
    by_repeat = np.nan_to_num(net_gift) @ mailed
    table = table.assign(
        lowest_profit=by_repeat.min(axis=0),
        highest_profit=by_repeat.max(axis=0),
        mailed=mailed.sum(axis=1).mean(axis=0),
        rows=len(positive),
        repeats=len(repeats),
    )
    if np.isnan(net_gift).any():
        table[table.filter(like="profit").columns] = np.nan
    return table


def with_fold_choices(search: pd.DataFrame, repeats: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Add how often the search, repeated in each outer fold, chose each candidate."""
    folds = [fold for people in repeats for _, fold in people.groupby("fold")]
    chosen = [
        (part, fold[f"chosen_{part}"].iloc[0]) for part in ("probability", "gift") for fold in folds
    ]
    times = Counter(chosen)
    return search.assign(
        times=[times[key] for key in zip(search["part"], search["candidate"], strict=True)]
    )
