"""The rows that the benchmarks fit and score, as (features, positive)."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import arff

UCI_SETS = ("adult", "letter O", "letter A-M", "spambase")


def kdd(stage_dir, part):
    """A part of the workflow's scaled rows: "fit", "calibration" or "test"."""
    people = pd.read_parquet(Path(stage_dir) / "split.parquet")
    features, rows = pd.read_parquet(Path(stage_dir) / "scaled.parquet"), people["part"] == part
    return features[rows].to_numpy(float), people["label"][rows].to_numpy(bool)


def uci(data_dir, name):
    """Shuffled rows, with numbers z-scored and categories as sparse columns of 0 and 1."""
    if name == "adult":
        table = pd.read_csv(_find(data_dir, "adult-train.csv.gz"), header=None)
    else:
        table = pd.DataFrame(arff.loadarff(_find(data_dir, f"{name.split()[0]}.arff"))[0])
    table = table.sample(frac=1, random_state=0)
    labels = table.pop(table.columns[-1])
    if name == "adult":
        positive = labels.str.contains(">50K")
    else:
        letters = {"letter O": "O", "letter A-M": "ABCDEFGHIJKLM", "spambase": "1"}[name]
        positive = labels.isin([letter.encode() for letter in letters])
    numbers = table.select_dtypes("number")
    table[numbers.columns] = (numbers - numbers.mean()) / numbers.std()
    return pd.get_dummies(table).to_numpy(float), positive.to_numpy(bool)


def synthetic(rows, seed):
    """Seven normal features, and about one positive in twelve at odds that are not linear."""
    random = np.random.default_rng(seed)
    features = random.standard_normal((rows, 7))
    log_odds = -3 + np.sin(2 * features[:, 0]) + 0.8 * features[:, 1] * features[:, 2]
    return features, random.logistic(size=rows) < log_odds


def _find(data_dir, name):
    found = sorted(Path(data_dir).rglob(name)) if data_dir else []
    if not found:
        raise SystemExit(f"Cannot find {name}. Give --data-dir a folder that holds it.")
    return found[0]
