"""The page of the study."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from oddsmith.report.document import Bullets, Picture, Section
from oddsmith.report.table import Table
from oddsmith.studies.bella.summary import COLUMNS
from oddsmith.studies.experiment.measures import LOSS_NAMES
from oddsmith.studies.experiment.page import Tables, as_table

TITLE = "Similarity-Binning Averaging"
SUBTITLE = (
    "After the slides of Bella, Ferri, Hernández-Orallo and Ramírez-Quintana, Similarity-Binning "
    "Averaging: A Generalisation of Binning Calibration (2009)."
)
_UNLIKE_WEKA = (
    "J48 is scikit-learn's binary tree, split by entropy and pruned by C4.5's error bound. WEKA's "
    "splits many ways by gain ratio, and raises subtrees.",
    "IBk takes exactly ten neighbours, where WEKA's admits all that tie for the last place.",
    "Logistic has a ridge of 0.0001, where WEKA's is nearly none.",
    "NB has Laplace's counts and normal densities, but does not round numbers as WEKA's does.",
    "For all four, a missing number becomes the mean and a missing category matches none.",
)


def sections(tables: Tables, published: Tables, plan: Mapping[str, Any]) -> list[Section]:
    protocol = plan["protocol"]
    tests = "; ".join(
        f"{LOSS_NAMES[row['loss']]}, chi-squared {row['statistic']:.1f} and p = {row['p']:.1g}"
        for row in tables["ranks"].drop_duplicates("loss").to_dict("records")
    )
    return [
        Section(
            "By data set",
            [
                "Class is the classifier alone. Setting T trains and calibrates on the same 75% of "
                "the rows; V trains on 56% and calibrates on 19%.",
                *(
                    _by_set(f"{LOSS_NAMES[loss]}.", tables[loss], published[loss])
                    for loss in ("cal_bin", "mse")
                ),
                Picture("agreement", "Each point is one cell of those tables."),
            ],
        ),
        Section(
            "Ranks",
            [
                f"Friedman's test over the data sets gives: {tests}.",
                Picture(
                    "critical_difference",
                    "Methods under one bar do not differ by Nemenyi's test at 0.05.",
                ),
            ],
        ),
        Section(
            "The slides' future work",
            [
                _by_set(
                    f"MSE of the weighted forms. Many means k = {protocol['many_neighbours']}, "
                    f"where the others have {protocol['neighbours']}. Attributes are weighted by "
                    "gain ratio.",
                    tables["weighted"],
                ),
                _by_set(
                    "MSE with more than two classes, as the mean over classes. Bin, PAV and Platt "
                    "calibrate each class against the rest.",
                    tables["multiclass"],
                ),
            ],
        ),
        Section(
            "Method",
            [
                f"Each cell is the mean of the classifiers over {plan['experiment']['trials']} "
                "stratified splits. The slides number their data sets without naming them; "
                "the names were inferred from the 10-NN column, which therefore agrees partly by "
                "construction. Our bins keep tied scores together. The learners differ from "
                "WEKA's:",
                Bullets(_UNLIKE_WEKA),
            ],
        ),
    ]


def _by_set(caption: str, ours: pd.DataFrame, published: pd.DataFrame | None = None) -> Table:
    rows = ours.set_index("problem").astype(float)
    averages = {"Average": rows.mean()}
    if published is not None:
        averages["Published average"] = (
            published.set_index("problem").loc[rows.index, COLUMNS].mean()
        )
    whole = pd.concat([rows, pd.DataFrame(averages).T]).reset_index(names="problem")
    return as_table(caption, whole, {"problem": "Data set"} | {name: name for name in rows.columns})
