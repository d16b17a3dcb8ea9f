"""The SVMs that the first four questions share. Each is fitted as SPLIT is, by the fast solver."""

import logging
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from oddsmith.arrays import Bools, Floats
from oddsmith.studies.questions.campaign import Campaign
from oddsmith.svm import fast
from oddsmith.svm.problem import Kernel, Problem, balancing_ratio

logger = logging.getLogger(__name__)

# Beyond this many standard deviations, a high power lets one outlier outweigh all other rows.
POLYNOMIAL_CLIP = 3


class Setting(NamedTuple):
    """An RBF kernel, or with `degree` the polynomial (u.v / features + 1)^degree."""

    c_pos: float
    c_neg: float
    gamma: float = 0
    degree: int = 0

    @property
    def kernel_label(self) -> str:
        return f"degree {self.degree}" if self.degree else f"gamma {self.gamma:.3g}"

    @property
    def label(self) -> str:
        return f"C+ {self.c_pos:.3g}, C- {self.c_neg:.3g}, {self.kernel_label}"


Pool = dict[Setting, Floats]


def paper_setting(paper: Mapping[str, Any]) -> Setting:
    """The SVM that the others are set against."""
    return Setting(paper["c_pos_reference"], paper["c_neg"], paper["gamma"])


def fit_grid(
    campaign: Campaign, grid: str, paper: Mapping[str, Any], plan: Mapping[str, Any]
) -> pd.DataFrame:
    """Everyone's score from each SVM of the grid. Column names hold the settings."""
    rows = campaign.sample(paper["grid_rows"]) if grid == "kernels" else campaign.among("fit")
    balanced = balancing_ratio(campaign.rows("fit").positive)
    return pd.DataFrame(
        {
            " ".join(map(repr, setting)): scores_of(campaign, setting, rows)
            for setting in _settings(grid, paper, plan, balanced)
        }
    )


def read_pool(*tables: pd.DataFrame) -> Pool:
    """The scores in tables from `fit_grid`, by setting."""
    pool = {}
    for table in tables:
        for name in table.columns:
            c_pos, c_neg, gamma, degree = map(float, name.split())
            pool[Setting(c_pos, c_neg, gamma, int(degree))] = table[name].to_numpy()
    return pool


def scores_of(
    campaign: Campaign, setting: Setting, rows: Bools, scored: Bools | None = None
) -> Floats:
    """Fit on `rows`. The scores are NaN outside `scored`, if that is given."""
    logger.info("Fitting %s on %s rows", setting.label, f"{rows.sum():,}")
    features, positive = campaign.everyone
    kernel = Kernel("rbf", setting.gamma)
    if setting.degree:
        features = features.clip(-POLYNOMIAL_CLIP, POLYNOMIAL_CLIP)
        kernel = Kernel("polynomial", 1 / features.shape[1], setting.degree, 1.0)
    model = fast.solve(
        features[rows], positive[rows], Problem(setting.c_pos, setting.c_neg, kernel)
    )
    wanted = slice(None) if scored is None else scored
    scores = np.full(len(features), np.nan)
    scores[wanted] = fast.decision_values(model, features[wanted])
    return scores


def _settings(
    grid: str, paper: Mapping[str, Any], plan: Mapping[str, Any], balanced: float
) -> list[Setting]:
    reference = paper_setting(paper)
    c_pos, c_neg, gamma, _ = reference

    def balanced_at(sizes: list[float], **kernel: Any) -> list[Setting]:
        return [Setting(size * c_neg * balanced, size * c_neg, **kernel) for size in sizes]

    if grid == "ratios":
        return [Setting(c, c_neg, gamma) for c in sorted({*paper["c_pos_grid"], c_pos})]
    if grid == "sizes":
        sizes = [size for size in [*plan["sizes"], plan["large_size"]] if size != 1]
        return [Setting(size * c_pos, size * c_neg, gamma) for size in sizes]
    if grid == "kernels":
        kernels: list[dict[str, Any]] = [{"gamma": gamma * w} for w in sorted({1, *plan["widths"]})]
        kernels += [{"degree": degree} for degree in plan["degrees"]]
        return [
            reference,
            *(s for each in kernels for s in balanced_at(plan["kernel_sizes"], **each)),
        ]
    return balanced_at(
        plan["sizes"], gamma=gamma * plan["widths"][int(grid.removeprefix("width-"))]
    )
