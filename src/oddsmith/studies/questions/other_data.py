"""Question 6: binned SVMs against binned naive Bayes on other problems."""

import logging
from collections.abc import Mapping
from typing import Any

import pandas as pd

from oddsmith.features.scaling import fit_scaler, z_score
from oddsmith.features.splits import assign_parts, is_training
from oddsmith.studies.questions import choosing
from oddsmith.studies.questions.campaign import BINNED_NAIVE_BAYES, Campaign
from oddsmith.studies.questions.grids import Setting, scores_of
from oddsmith.svm.problem import balancing_ratio

logger = logging.getLogger(__name__)

RECIPE, TUNED = "The paper's recipe: gamma 1, C+ by F1", "Gamma and penalties by log-loss"
_RECIPE_GRID = [Setting(c_pos, 1, 1) for c_pos in (1, 5, 8, 15, 20)]


def other_problems(
    problems: Mapping[str, pd.DataFrame],
    absent: Mapping[str, str],
    plan: Mapping[str, Any],
    *,
    seed: int,
    rounds: int,
) -> pd.DataFrame:
    """Two rows for each problem in the plan. One that is absent gets rows without figures."""
    tables = []
    for name in plan["other_data"]:
        if name in problems:
            people = pd.get_dummies(problems[name]).astype(float).astype({"label": bool})
            people = people.dropna(axis="columns", how="all").assign(source="train")
            people = people.sample(min(plan["other_rows"], len(people)), random_state=seed)
            people = assign_parts(people, test_share=0.3, calibration_share=0.3, seed=seed)
            scaled = z_score(people, fit_scaler(people[is_training(people)]))
            tables.append(
                _contest(Campaign(scaled, seed, rounds=rounds), plan).assign(variant=name)
            )
        else:
            logger.warning("Leaving out %s: %s.", name, absent[name])
            tables.append(pd.DataFrame({"group": [RECIPE, TUNED], "variant": name}))
    return pd.concat(tables).sort_values("group", ascending=False, kind="stable")


def _contest(campaign: Campaign, plan: Mapping[str, Any]) -> pd.DataFrame:
    features, positive = campaign.rows("fit")
    ratio = balancing_ratio(positive)
    broad = [
        Setting(ratio * size, size, width) for width in plan["widths"] for size in plan["sizes"]
    ]
    naive_bayes, rows = campaign.binned_naive_bayes(), []
    for group, grid, merit in (
        (RECIPE, _RECIPE_GRID, choosing.f1),
        (TUNED, broad, choosing.log_likelihood),
    ):
        pool = {setting: scores_of(campaign, setting, campaign.among("fit")) for setting in grid}
        chosen = choosing.choose(campaign, pool, merit)
        variants = {"SVM": campaign.binned(pool[chosen]), BINNED_NAIVE_BAYES: naive_bayes}
        rows.append(
            campaign.compare(group, variants, BINNED_NAIVE_BAYES)[:1].assign(setting=chosen.label)
        )
    return pd.concat(rows).assign(positive_rate=positive.mean(), features=features.shape[1])
