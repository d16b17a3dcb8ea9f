"""Public two-class problems, as ARFF files or plain tables."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.io import arff

from oddsmith.columns import FEATURE
from oddsmith.errors import InputError


def read_problem(path: Path, description: Mapping[str, Any]) -> pd.DataFrame:
    """A stage table of features and labels. Each category becomes a column of 0 and 1.

    `description` gives the `positive` label, and optionally `header`, the `label` column (else
    the last) and columns to `drop`.
    """
    try:
        table = _read(path, description.get("header", True))
        table = table.drop(columns=description.get("drop", []))
        labels = table.pop(description.get("label", table.columns[-1]))
    except (KeyError, OSError, StopIteration, ValueError) as error:
        raise InputError(f"{path} is not the expected table ({error}). Replace it.") from None
    positive = labels.astype(str) == description["positive"]
    if not positive.any():
        raise InputError(f'{path} has no row labelled "{description["positive"]}". Replace it.')
    features = pd.get_dummies(table.dropna(axis="columns", how="all")).astype(np.float64)
    return features.add_prefix(FEATURE).assign(source="train", label=positive)


def _read(path: Path, header: bool) -> pd.DataFrame:
    if path.suffix == ".arff":
        table = pd.DataFrame(arff.loadarff(path)[0])
        text = table.select_dtypes(exclude="number")
        return table.assign(**{name: text[name].map(bytes.decode) for name in text.columns})
    separator = "," if ".csv" in path.suffixes else r"\s+"
    return pd.read_csv(path, sep=separator, header=0 if header else None, skipinitialspace=True)
