"""The page of the study."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from oddsmith.report.document import Picture, Section
from oddsmith.report.table import Table
from oddsmith.studies.experiment.measures import LOSS_NAMES
from oddsmith.studies.experiment.page import Tables, as_table, describe_learners

TITLE = "Boot-Binning and Boot-Isotonic"
SUBTITLE = (
    "After Zitnik's talk, Reliable Calibrated Probability Estimation in Classification (2012)."
)
_METHODS = ("Base", "Binn", "B-Binn", "fixed B-Binn", "IR", "B-IR", "fixed B-IR")


def sections(tables: Tables, published: Tables, plan: Mapping[str, Any]) -> list[Section]:
    experiment, rows = plan["experiment"], plan["protocol"]["artificial_rows"]
    means = tables["losses"].groupby(["loss", "learner"], sort=False)[list(_METHODS)].mean()
    return [
        Section(
            "Wilcoxon's tests",
            [
                "Binn is binning and IR isotonic regression; B- marks their Boot forms. Each test "
                "pairs the data sets. The talk names neither the measure nor the sign of its "
                "intervals; we give both measures, as the plain form less the Boot form.",
                Picture("wilcoxon", "Pseudomedians with 95% intervals."),
                *(
                    _tests(plain, tables["wilcoxon"], published["wilcoxon"])
                    for plain in ("Binn", "IR")
                ),
                *(
                    as_table(
                        f"{LOSS_NAMES[str(loss)]}, the mean of the data sets. A fixed form "
                        "resamples one classifier's scores and refits nothing.",
                        each,
                        {"learner": "Classifier"} | {name: name for name in _METHODS},
                    )
                    for loss, each in means.reset_index().groupby("loss", sort=False)
                ),
            ],
        ),
        Section(
            "Synthetic noise and anomalies",
            [
                "The talk describes two kinds of set, and these six are our construction. "
                f"Each has {rows} uniform scores. In A, scores above 0.5 are positive, but a "
                "coin decides a share of the labels. In B, the score is the true probability, "
                "and a share of false positives is added at 0.2 to 0.3. The Boot methods take "
                "their fixed form.",
                Picture(
                    "artificial", "Each fitted curve beside the true rate, in the first trial."
                ),
                as_table(
                    "Mean squared gap to the true rate, on synthetic data.",
                    tables["artificial_errors"],
                    {"set": "Set"} | {name: name for name in ("Binn", "B-Binn", "IR", "B-IR")},
                ),
            ],
        ),
        Section(
            "Method",
            [
                f"Each trial of {experiment['trials']} takes up to {experiment['rows']:,} rows "
                "of a set and tests on a quarter. The Boot methods have "
                f"{experiment['rounds']} rounds. Binn and IR fit on 63% of the training rows "
                "and calibrate on the rest. Base fits on them all, with simple normalisation for "
                "an SVM. The talk gives none of these sizes.",
                "Yeast is CYT against the rest. Marketing is taken to be the income survey of The "
                "Elements of Statistical Learning, with the top four of nine bands as positive.",
                describe_learners(plan),
            ],
        ),
    ]


def _tests(plain: str, tests: pd.DataFrame, published: pd.DataFrame) -> Table:
    def cells(rows: pd.DataFrame, learner: str) -> list[str]:
        test = rows[(rows["method"] == plain) & (rows["learner"] == learner)].iloc[0]
        interval = f"{test['low']:.4f} to {test['high']:.4f}".replace("-", "\N{MINUS SIGN}")
        return [f"{test['p']:.5f}", interval]

    sources = [tests[tests["loss"] == "cal_bin"], tests[tests["loss"] == "mse"], published]
    names = ("CalBin", "MSE", "Published")
    return Table(
        f"B-{plain} against {plain}.",
        ["Classifier", *(f"{name} {part}" for name in names for part in ("p", "interval"))],
        [
            [learner, *(cell for source in sources for cell in cells(source, learner))]
            for learner in tests["learner"].unique()
        ],
    )
