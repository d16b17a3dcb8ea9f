"""MailingPolicy beside its peers, on the same three folds of eleven public campaigns.

    python benchmarks/policy.py --data-dir FOLDER --work-dir FOLDER

EBM comes with the dependency group `benchmark`, and takes about an hour.
Predictions are kept in the work folder. Delete a method's files there to run it again.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from policy_benchmarks.data import SETS
from policy_benchmarks.methods import METHODS
from sklearn.model_selection import StratifiedKFold

from oddsmith import stats

RESULTS = Path(__file__).parent / "results/policy.csv"


def out_of_fold(method, mailing, path):
    """Every row's probability and gift, from a fit that did not see the row."""
    if not path.exists():
        predicted = np.empty((2, len(mailing.X)))
        folds = StratifiedKFold(3, shuffle=True, random_state=0)
        for training, test in folds.split(mailing.X, mailing.amounts > 0):
            past = mailing._replace(X=mailing.X.iloc[training], amounts=mailing.amounts[training])
            predicted[:, test] = METHODS[method](past, mailing.X.iloc[test])
        np.save(path, predicted)
    return np.load(path)


def terms(method, mailing, probability, gift):
    """Each measure as a term for each row. The measure is their sum."""
    gave = mailing.amounts > 0
    found = {"log_loss": -np.log(np.where(gave, probability, 1 - probability)) / len(gave)}
    if mailing.cost is not None:
        ratio = mailing.amounts[gave] / gift[gave]
        found["gift_deviance"] = 2 * (ratio - 1 - np.log(ratio)) / gave.sum()
        mailed = (probability * gift > mailing.cost) | (method == "everyone")
        found["profit"] = mailed * (mailing.amounts - mailing.cost)
    return found


def compare(name, by_method):
    """Each method's figure, and Oddsmith's less it with a paired 95% interval."""
    for measure, ours in by_method["oddsmith"].items():
        for method, theirs in by_method.items():
            gaps = ours - theirs[measure]
            low, high = stats.percentile_interval(stats.bootstrap_sums(gaps, rounds=2000, seed=0))
            yield name, measure, method, theirs[measure].sum(), gaps.sum(), low, high


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--work-dir", type=Path, required=True)
    parser.add_argument("--only", choices=METHODS, nargs="+", help="predict, and compare nothing")
    options = parser.parse_args()
    options.work_dir.mkdir(parents=True, exist_ok=True)
    records = []
    for name, load in SETS.items():
        mailing, by_method = load(options.data_dir), {}
        for method in options.only or METHODS:
            print(name, method, flush=True)
            predicted = out_of_fold(method, mailing, options.work_dir / f"{name}-{method}.npy")
            by_method[method] = terms(method, mailing, *predicted)
        if not options.only:
            records += compare(name, by_method)
    if records:
        report(records)


def report(records):
    columns = ["set", "measure", "method", "value", "oddsmith_less_this", "low", "high"]
    table = pd.DataFrame(records, columns=columns)
    table.to_csv(RESULTS, index=False, float_format="%.6g")
    is_profit = table["measure"] == "profit"
    loss = table["value"].mask(is_profit, -table["value"]).round(12)
    table["rank"] = loss.groupby([table["set"], table["measure"]]).rank()
    table["behind"] = (table["low"] > 0).mask(is_profit, table["high"] < 0)
    table["ahead"] = (table["high"] < 0).mask(is_profit, table["low"] > 0)
    print(table.pivot_table("value", ["measure", "set"], "method", sort=False).to_string())
    summary = {"rank": "mean", "ahead": "sum", "behind": "sum"}
    print(table.groupby(["measure", "method"], sort=False).agg(summary).to_string())


if __name__ == "__main__":
    main()
