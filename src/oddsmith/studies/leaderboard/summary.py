"""Mean ranks in each half of the data sets, and Auto against the rest."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from oddsmith.studies.experiment.measures import LOSS_NAMES
from oddsmith.studies.experiment.page import Tables
from oddsmith.studies.experiment.verdicts import over_data_sets

REPORTED, DEVELOPMENT = "reported", "development"
ALL_SIZES = "all"


def summarise(
    measured: Tables, published: Tables, plan: Mapping[str, Any]
) -> dict[str, pd.DataFrame]:
    """Methods are ranked for each problem, learner and size. Every problem then counts once."""
    each = measured["losses"].melt(
        ["problem", "learner", "size", "method"], ["brier", "log_loss"], var_name="loss"
    )
    each["half"] = np.where(
        each["problem"].isin(plan["protocol"]["development"]), DEVELOPMENT, REPORTED
    )
    means = each.pivot_table(
        "value", ["half", "loss", "problem", "learner", "size"], "method", sort=False
    )
    # Methods that differ only by rounding share their places.
    ranks = means.round(7).rank(axis="columns")
    by_problem = ranks.groupby(["half", "loss", "problem"]).mean()
    overall = by_problem.groupby(["half", "loss"]).mean().reset_index().assign(size=ALL_SIZES)
    by_size = ranks.groupby(["half", "loss", "size"]).mean().reset_index()
    table = pd.concat([overall, by_size.astype({"size": str})])
    reported = f"half == '{REPORTED}'"
    return {
        "ranks": table.melt(["half", "loss", "size"], var_name="method", value_name="mean_rank"),
        "losses": means.reset_index(),
        "verdicts": pd.DataFrame(_goals(means.query(reported), by_problem.query(reported))),
    }


def _goals(means: pd.DataFrame, ranks: pd.DataFrame) -> Iterator[dict[str, str]]:
    for loss, rows in ranks.groupby("loss"):
        name, rival = LOSS_NAMES[str(loss)], rows.drop(columns="auto").mean().idxmin()
        measure = (
            f"Its mean rank is {rows['auto'].mean():.2f}; less that of {rival!s}, the best of the "
            "rest"
        )
        yield over_data_sets(
            f"Our goal: Auto ranks best by {name}.", measure, rows["auto"] - rows[rival], below=0
        )
        by_problem = means[means.index.get_level_values("loss") == loss].groupby("problem").mean()
        for peer in ("scikit-learn sigmoid", "scikit-learn isotonic"):
            gaps = by_problem["auto"] - by_problem[peer]
            yield over_data_sets(
                f"Our goal: Auto beats {peer} in {name}.", "Auto less it", gaps, below=0
            )
