"""MailingPolicy beside its peers, on the same three folds of eleven public campaigns.

    OMP_NUM_THREADS=1 python benchmarks/policy.py --data-dir FOLDER --work-dir FOLDER

Predictions are kept in the work folder. Delete a method's files there to run it again.

Two peers are slow, and give the same figures on every run, so results/policy_stored.csv has those:
EBM, and the search that was the default at c68ea53. A stored figure has no paired interval.
`--ebm SET ...` runs EBM on those sets, which gives one. It comes with the dependency group
`benchmark`, and takes up to an hour on all eleven.
"""

import argparse
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd
from policy_benchmarks.data import DESIGN_SETS, SETS
from policy_benchmarks.methods import METHODS
from sklearn.model_selection import StratifiedKFold

from oddsmith import stats

RESULTS = Path(__file__).parent / "results"
SEARCH, TIMED = "search_c68ea53", ("oddsmith", "lightgbm_script")
COLUMNS = ["set", "measure", "method", "value", "oddsmith_less_this", "low", "high"]


def out_of_fold(method, mailing, path):
    """Every row's probability and gift, from a fit that did not see it, and a fit's CPU seconds."""
    if not path.exists():
        predicted, seconds = np.empty((2, len(mailing.X))), []
        folds = StratifiedKFold(3, shuffle=True, random_state=0)
        for training, test in folds.split(mailing.X, mailing.amounts > 0):
            past = mailing._replace(X=mailing.X.iloc[training], amounts=mailing.amounts[training])
            start = process_time()
            predict = METHODS[method](past, mailing.X.iloc[test])
            seconds.append(process_time() - start)
            predicted[:, test] = predict()
        np.savez(path, predicted=predicted, seconds=np.mean(seconds))
    with np.load(path) as kept:
        return kept["predicted"], float(kept["seconds"])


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


def compare(name, by_method, stored):
    """Each method's figure, and Oddsmith's less it, with a paired 95% interval if it was run."""
    for measure, ours in by_method["oddsmith"].items():
        for method, theirs in by_method.items():
            gaps = ours - theirs[measure]
            low, high = stats.percentile_interval(stats.bootstrap_sums(gaps, rounds=2000, seed=0))
            yield name, measure, method, theirs[measure].sum(), gaps.sum(), low, high
        for method, value in stored[name, measure].drop(list(by_method), errors="ignore").items():
            yield name, measure, method, value, ours.sum() - value, np.nan, np.nan


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--work-dir", type=Path, required=True)
    parser.add_argument("--ebm", choices=SETS, nargs="+", default=[], help="run EBM on these")
    options = parser.parse_args()
    options.work_dir.mkdir(parents=True, exist_ok=True)
    stored = pd.read_csv(RESULTS / "policy_stored.csv", index_col=COLUMNS[:3])["value"].sort_index()
    records = []
    for name, load in SETS.items():
        mailing, by_method = load(options.data_dir), {}
        for method in (each for each in METHODS if each != "ebm" or name in options.ebm):
            print(name, method, flush=True)
            path = options.work_dir / f"{name}-{method}.npz"
            predicted, seconds = out_of_fold(method, mailing, path)
            by_method[method] = terms(method, mailing, *predicted)
            if method in TIMED:
                records.append((name, "fit_cpu_seconds", method, seconds, *[np.nan] * 3))
        records += compare(name, by_method, stored)
    table = pd.DataFrame(records, columns=COLUMNS)
    table.to_csv(RESULTS / "policy.csv", index=False, float_format="%.6g")
    report(table)


def report(table):
    values = table.pivot_table("value", ["measure", "set"], "method", sort=False)
    ours, seconds = values["oddsmith"], values.loc["fit_cpu_seconds"]
    values["% over the search"] = 100 * (ours / values[SEARCH] - 1)
    print(values.sort_index(level=0, sort_remaining=False).to_string())
    print("Oddsmith's time over the script's", seconds[TIMED[0]] / seconds[TIMED[1]], sep="\n")

    # The search is no peer, so it takes no rank.
    table = table[(table["method"] != SEARCH) & (table["measure"] != "fit_cpu_seconds")].copy()
    is_profit = table["measure"] == "profit"
    loss = table["value"].mask(is_profit, -table["value"]).round(12)
    table["rank"] = loss.groupby([table["set"], table["measure"]]).rank()
    table["behind"] = (table["low"] > 0).mask(is_profit, table["high"] < 0)
    table["ahead"] = (table["high"] < 0).mask(is_profit, table["low"] > 0)
    summary = {"rank": "mean", "ahead": "sum", "behind": "sum"}
    others = [name for name in SETS if name not in DESIGN_SETS]
    for title, names in {"Design sets": DESIGN_SETS, "Other sets": others, "All": SETS}.items():
        rows = table[table["set"].isin(list(names))]
        changes = values["% over the search"].unstack("measure").loc[list(names)].mean().dropna()
        print(f"\n{title}", changes.to_frame().T.rename({0: "% over the search"}), sep="\n")
        print(rows.groupby(["measure", "method"], sort=False).agg(summary).to_string())


if __name__ == "__main__":
    main()
