"""How a list's forecast holds when the prospects come from the same campaign as the past rows.

Each round draws a past campaign and as many prospects, without overlap, from one real file. The
range has no allowance for campaigns that differ, since here they do not. The list is drawn up with
the correction of overrated incomes, and without it.

    OMP_NUM_THREADS=1 python benchmarks/forecast.py FOLDER_OF_THE_DATA
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from policy_benchmarks.data import SETS
from scipy.stats import binomtest, ttest_1samp

from oddsmith.campaign.forecast import forecast
from oddsmith.campaign.model import Campaign
from oddsmith.campaign.policies import Policies
from oddsmith.data.dataset import Dataset

RESULTS = Path(__file__).with_name("results") / "forecast.csv"
# Sets, past rows and rounds. The correction was designed on other draws of these files.
TRIALS = [("charity", 2000, 100), ("kdd98", 5000, 300), ("log_cdnow", 2000, 200)]


def one_round(mailing, rows, seed):
    order = np.random.default_rng(seed).permutation(len(mailing.X))
    X, gifts, cost = mailing.X, mailing.amounts[order[:rows]], np.full(rows, mailing.cost)
    people = pd.DataFrame({"person": range(rows), "gift": gifts, "label": gifts > 0})
    past = Dataset(people, X.iloc[order[:rows]].reset_index(drop=True), [])
    corrected = Campaign.around(Policies(seed)(past), past).corrected(past)
    prospects, found = order[rows : 2 * rows], {}
    for name, campaign in {"plain_": replace(corrected, correction=None), "": corrected}.items():
        scores = campaign.score(X.iloc[prospects])
        mail = scores.income > cost
        told, earned = forecast(campaign, scores, cost, mail), mailing.amounts[prospects] - cost
        found[f"{name}profit"] = profit = earned[mail].sum()
        found[f"{name}excess"] = told.profit - profit
        found[f"{name}within"] = told.profit_low <= profit <= told.profit_high
    return found | {"gain": found["profit"] - found["plain_profit"]}


def summary(rounds):
    """Each mean, with its 95% interval."""
    for measure, values in rounds.items():
        is_share = values.dtype == bool
        low, high = (
            binomtest(values.sum(), len(values)).proportion_ci()
            if is_share
            else ttest_1samp(values, 0).confidence_interval()
        )
        yield {"measure": measure, "mean": values.mean(), "low": low, "high": high}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder, records = parser.parse_args().folder, []
    for name, rows, count in TRIALS:
        mailing = SETS[name](folder)
        for column in mailing.X.select_dtypes(exclude="number"):
            mailing.X[column] = mailing.X[column].fillna("").astype("category")
        rounds = pd.DataFrame(one_round(mailing, rows, seed) for seed in range(count))
        records += [{"set": name, "rows": rows, "rounds": count} | each for each in summary(rounds)]
        pd.DataFrame(records).round(3).to_csv(RESULTS, index=False)
    print(RESULTS.read_text())


if __name__ == "__main__":
    main()
