"""Paired comparisons of probabilities on the same rows."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from oddsmith import stats
from oddsmith.arrays import Bools, Floats


def squared_errors(positive: Bools, probabilities: Floats) -> Floats:
    """Each row's term of the paper's MSE, which sums over both classes."""
    return 2 * (probabilities - positive) ** 2


def mse_gaps(
    positive: Bools, variants: Mapping[str, Floats], reference: str, *, rounds: int, seed: int
) -> pd.DataFrame:
    """Each variant's MSE, and its gap to the reference's with a paired 95% interval."""
    errors = np.column_stack([squared_errors(positive, p) for p in variants.values()])
    gaps = errors - errors[:, [list(variants).index(reference)]]
    draws = stats.bootstrap_sums(gaps, rounds=rounds, seed=seed) / len(positive)
    low, high = stats.percentile_interval(draws)
    return pd.DataFrame(
        {
            "variant": list(variants),
            "test_mse": errors.mean(axis=0),
            "reference": reference,
            "gap": gaps.mean(axis=0),
            "gap_low": low,
            "gap_high": high,
        }
    )
