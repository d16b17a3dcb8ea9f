"""Whether a model's probabilities can be trusted, in plain words."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from oddsmith import metrics
from oddsmith.arrays import Bools, Floats
from oddsmith.report.table import Table

# Gaps count as shares of the rarer outcome's rate, so that one rule serves 50% and 0.5%.
_SMALL_GAP = 0.05
_TOO_NOISY = 0.2
_SIGNIFICANCE = 0.01


def audit(positive: Bools, probability: Floats) -> dict[str, Any]:
    """The `verdict` (trusted, not trusted or cannot tell), a `summary`, measures and bins."""
    bins = metrics.reliability_table(positive, probability)
    rows, rate = len(positive), float(positive.mean())
    predicted, counts = bins["mean_probability"], bins["count"]
    gap = float(np.average((bins["observed"] - predicted).abs(), weights=counts))
    # The gap that honest probabilities would show by chance.
    noise = float(np.sqrt(2 / np.pi * predicted * (1 - predicted) * counts).sum() / rows)
    impossible = int((probability == ~positive).sum())
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        p_value = metrics.hosmer_lemeshow(positive, probability).p_value
    rarer = min(rate, 1 - rate)

    if impossible:
        verdict = "not trusted"
        summary = (
            f"These probabilities cannot be trusted at their ends: in {impossible:,} rows, what "
            "they call impossible happened."
        )
    elif p_value < _SIGNIFICANCE and gap > _SMALL_GAP * rarer:
        verdict = "not trusted"
        summary = f"These probabilities cannot be trusted. {_worst(bins)} Calibrate them first."
    elif noise > _TOO_NOISY * rarer:
        verdict = "cannot tell"
        summary = "There are too few rows to tell whether these probabilities can be trusted."
    else:
        verdict = "trusted"
        size = "small" if p_value < _SIGNIFICANCE else "within chance"
        summary = f"These probabilities can be trusted: their gaps to what happened are {size}."
    summary += (
        f" Over {rows:,} rows they promise {probability.mean():.1%} positives, and {rate:.1%} "
        f"came. The typical gap is {100 * gap:.2g} points; chance alone gives {100 * noise:.2g}."
    )
    return {
        "verdict": verdict,
        "summary": summary,
        "rows": rows,
        "positives": int(positive.sum()),
        "impossible": impossible,
        "ece": gap,
        "p_value": p_value,
        "brier": metrics.brier(positive, probability),
        "auc": metrics.auc(positive, probability),
        "bins": bins.to_dict("records"),
    }


def bin_table(bins: list[dict[str, float]]) -> Table:
    """The bins, with a star where the promise lies outside the observed rate's interval."""
    return Table(
        ["Rows", "Promised", "Happened", "95% range", ""],
        [
            [
                f"{row['count']:,}",
                f"{row['mean_probability']:.1%}",
                f"{row['observed']:.1%}",
                f"{row['low']:.1%} to {row['high']:.1%}",
                "" if row["low"] <= row["mean_probability"] <= row["high"] else "*",
            ]
            for row in bins
        ],
        text_columns=0,
    )


def _worst(bins: pd.DataFrame) -> str:
    row = bins.iloc[
        int(np.argmax((bins["observed"] - bins["mean_probability"]).abs() * bins["count"]))
    ]
    return (
        f"Where they say {row['mean_probability']:.1%}, the outcome came in {row['observed']:.1%}."
    )
