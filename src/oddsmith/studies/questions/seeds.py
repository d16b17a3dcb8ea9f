"""Question 7: the SPLIT classifiers and the choice of C+, under other seeds."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from oddsmith import metrics
from oddsmith.columns import feature_matrix
from oddsmith.features.splits import grid_samples, resplit
from oddsmith.studies.drish.names import svm_name
from oddsmith.studies.paired import squared_errors
from oddsmith.studies.questions.campaign import BINNED_NAIVE_BAYES, Campaign
from oddsmith.studies.questions.grids import Setting, scores_of
from oddsmith.svm import fast
from oddsmith.svm.problem import Kernel, Problem


def one_seed(campaign: Campaign, paper: Mapping[str, Any], seed: int) -> pd.DataFrame:
    """Test MSE when `seed` draws the calibration rows and the grid's rows. The test rows stay."""
    people = resplit(campaign.people, calibration_share=paper["calibration_share"], seed=seed)
    campaign = replace(campaign, people=people)
    fit = campaign.among("fit")
    probabilities = {
        svm_name("split", c_pos): campaign.binned(
            scores_of(campaign, Setting(c_pos, paper["c_neg"], paper["gamma"]), fit, ~fit)
        )
        for c_pos in sorted({*paper["c_pos_split"], paper["c_pos_reference"]})
    } | {BINNED_NAIVE_BAYES: campaign.binned_naive_bayes()}
    positive = campaign.rows("test").positive
    return pd.DataFrame(
        {
            "seed": seed,
            "variant": list(probabilities),
            "test_mse": [squared_errors(positive, p).mean() for p in probabilities.values()],
            "selected_c_pos": _select_by_f1(people, paper, seed),
        }
    )


def over_seeds(runs: pd.DataFrame, reference_c_pos: float) -> pd.DataFrame:
    """Each classifier's mean and spread, and its gap to the reference, paired by seed."""
    reference = svm_name("split", reference_c_pos)
    mse = runs.pivot(index="seed", columns="variant", values="test_mse")[runs["variant"].unique()]
    gaps = mse.sub(mse[reference], axis="index")
    reach = stats.t.ppf(0.975, len(mse) - 1) * gaps.std() / np.sqrt(len(mse))
    wins = mse.drop(columns=BINNED_NAIVE_BAYES).idxmin(axis="columns").value_counts()
    selected = runs.groupby("seed")["selected_c_pos"].first().sort_values()
    table = pd.DataFrame(
        {
            "test_mse": mse.mean(),
            "reference": reference,
            "gap": gaps.mean(),
            "gap_low": gaps.mean() - reach,
            "gap_high": gaps.mean() + reach,
            "lowest": mse.min(),
            "highest": mse.max(),
            "times_best_svm": wins.reindex(mse.columns, fill_value=0),
            "selected_c_pos": " ".join(f"{c_pos:g}" for c_pos in selected),
        }
    ).reset_index()
    table.insert(0, "group", f"Mean of {len(mse)} seeds")
    return table


def _select_by_f1(people: pd.DataFrame, paper: Mapping[str, Any], seed: int) -> float:
    fit, check = grid_samples(people, rows=paper["grid_rows"], sample="random", seed=seed)

    def f1(c_pos: float) -> float:
        problem = Problem(c_pos, paper["c_neg"], Kernel("rbf", paper["gamma"]))
        model = fast.solve(feature_matrix(fit), fit["label"].to_numpy(), problem)
        return metrics.f1(check["label"], fast.decision_values(model, feature_matrix(check)) > 0)

    return max(sorted(paper["c_pos_grid"]), key=f1)
