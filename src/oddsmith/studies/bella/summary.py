"""The two tables by data set, the rank tests, and the slides' conclusions."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from oddsmith.report.document import FAILS, HOLDS
from oddsmith.stats.ranks import friedman
from oddsmith.studies.experiment.measures import LOSS_NAMES
from oddsmith.studies.experiment.page import Tables
from oddsmith.studies.experiment.verdicts import over_data_sets

COLUMNS = ["ClassT", "10-NNT", "BinT", "PAVT", "PlattT", "SBAT", "BinV", "PAVV", "PlattV", "SBAV"]
_CLOSE = 0.01


def summarise(
    measured: Tables, published: Tables, plan: Mapping[str, Any]
) -> dict[str, pd.DataFrame]:
    """Each cell is a mean over the classifiers and the trials."""
    losses = measured["losses"]

    def by_problem(rows: pd.DataFrame, loss: str) -> pd.DataFrame:
        return rows.pivot_table(loss, "problem", "method", sort=False).reindex(
            columns=losses["method"].unique()
        )

    two, more = losses[losses["classes"] == 2], losses[losses["classes"] > 2]
    ours = {loss: by_problem(two, loss) for loss in ("cal_bin", "mse", "cal_bin_of_means")}
    theirs = {
        name: table.set_index("problem").loc[ours["mse"].index, COLUMNS]
        for name, table in published.items()
    }
    multiclass = by_problem(more, "mse")
    verdicts = [
        *_on_agreement(ours, theirs),
        *_on_conclusions(ours),
        *_on_future_work(ours["mse"], multiclass),
    ]
    return {
        **{loss: table[COLUMNS].reset_index() for loss, table in ours.items()},
        "ranks": pd.concat(_ranks(loss, ours[loss][COLUMNS]) for loss in ("cal_bin", "mse")),
        "weighted": ours["mse"].filter(like="SBAV").reset_index(),
        "multiclass": multiclass[COLUMNS].reset_index(),
        "verdicts": pd.DataFrame(verdicts),
    }


def _ranks(loss: str, table: pd.DataFrame) -> pd.DataFrame:
    test = friedman(table.to_numpy())._asdict()
    return pd.DataFrame(
        {"loss": loss, "method": table.columns, "mean_rank": test.pop("mean_ranks"), **test}
    )


def _on_agreement(ours: Tables, theirs: Tables) -> Iterator[dict[str, str]]:
    gaps = (ours["mse"][COLUMNS] - theirs["mse"]).mean()
    widest = gaps.abs().idxmax()
    yield {
        "claim": f"Our aim: each column's average MSE is within {_CLOSE} of the slides'.",
        "verdict": HOLDS if gaps.abs().max() <= _CLOSE else FAILS,
        "evidence": (
            f"{(gaps.abs() <= _CLOSE).sum()} of {len(gaps)} are. The widest gap is "
            f"{gaps.abs().max():.4f}, in {widest!s}."
        ),
    }
    by_row, by_window = (
        (ours[loss][COLUMNS] - theirs["cal_bin"]).abs().mean(axis="columns")
        for loss in ("cal_bin", "cal_bin_of_means")
    )
    yield over_data_sets(
        "Our reading: the slides' CalBin takes the absolute gap of each row, not of each "
        "window's means.",
        f"Cells differ from the slides' by {by_row.mean():.4f} and {by_window.mean():.4f}; the "
        "first less the second",
        by_row - by_window,
        below=0,
    )


def _on_conclusions(ours: Tables) -> Iterator[dict[str, str]]:
    for loss in ("cal_bin", "mse"):
        table, name = ours[loss], LOSS_NAMES[loss]
        for setting in "TV":
            rival = (
                table[[f"{method}{setting}" for method in ("Bin", "PAV", "Platt")]].mean().idxmin()
            )
            claim = f"SBA{setting} beats binning, PAV and Platt in {name}."
            gaps = table[f"SBA{setting}"] - table[rival]
            yield over_data_sets(
                claim, f"SBA{setting} less {rival!s}, the best of them", gaps, below=0
            )
        for rival in ("ClassT", "10-NNT"):
            claim, gaps = f"SBAT beats {rival} in {name}.", table["SBAT"] - table[rival]
            yield over_data_sets(claim, f"SBAT less {rival}", gaps, below=0)


def _on_future_work(mse: pd.DataFrame, multiclass: pd.DataFrame) -> Iterator[dict[str, str]]:
    for form in ("attributes", "distance"):
        gaps = mse[f"SBAV, {form} weighted"] - mse["SBAV"]
        yield over_data_sets(
            f"Proposed: weighting by {form} improves SBA.", "Change in MSE", gaps, below=0
        )
    plain = np.abs(mse["SBAV, many"] - mse["SBAV"])
    weighted = np.abs(mse["SBAV, many, distance weighted"] - mse["SBAV, distance weighted"])
    claim = "Proposed: weighting by distance makes k matter less."
    yield over_data_sets(
        claim, "How far a larger k moves MSE, weighted less plain", weighted - plain, below=0
    )
    claim = "Proposed: with more classes, SBA beats one-against-rest calibrators."
    gaps = multiclass["SBAV"] - multiclass[["BinV", "PAVV", "PlattV"]].min(axis="columns")
    yield over_data_sets(claim, "MSE, SBAV less the best of them", gaps, below=0)
