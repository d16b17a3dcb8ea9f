"""The page of the study."""

from collections.abc import Mapping
from typing import Any

from oddsmith.report.document import Picture, Section
from oddsmith.studies.experiment.drawing import FEWEST_ROWS
from oddsmith.studies.experiment.measures import CLIP, LOSS_NAMES
from oddsmith.studies.experiment.page import Tables, as_table, describe_learners

TITLE = "Ten learners, before and after calibration"
SUBTITLE = (
    "After the talk on Niculescu-Mizil and Caruana, Predicting Good Probabilities With Supervised "
    "Learning (2005), on the five of its eight problems that are public."
)
_COLUMNS = {
    "learner": "Learner",
    "raw": "Raw",
    "Platt": "Platt",
    "isotonic": "Isotonic",
    "place": "Place",
    "published": "Published place",
}


def sections(tables: Tables, published: Tables, plan: Mapping[str, Any]) -> list[Section]:
    order = published["order"].set_index("learner")["place"]
    ranking = tables["ranking"].assign(published=lambda rows: rows["learner"].map(order))
    experiment = plan["experiment"]
    return [
        Section(
            "The ranking",
            [
                "Places go by the better of the two calibrated means. The talk prints no figures; "
                "the published place is the order along the axis of its chart of Brier scores, "
                "which we take to run from best to worst.",
                Picture("ranking", "Test losses of each learner's chosen model. Lower is better."),
                *(
                    as_table(f"{LOSS_NAMES[str(loss)]}.", rows, _COLUMNS, place=".0f")
                    for loss, rows in ranking.groupby("loss")
                ),
            ],
        ),
        Section(
            "Shapes",
            [
                "These show the first trial, and the model that Platt's method chose.",
                Picture("histograms", "Where each learner puts its test rows."),
                Picture(
                    "reliability", f"Ten equal-width bins, less those of under {FEWEST_ROWS} rows."
                ),
            ],
        ),
        Section(
            "Learning curves",
            [
                Picture(
                    "learning_curves",
                    f"The mean of {plan['protocol']['draws']} stratified draws a trial, over the "
                    "problems that have enough rows for each size.",
                )
            ],
        ),
        Section(
            "Method",
            [
                f"Each trial of {experiment['trials']} fits every setting on "
                f"{experiment['split']['fit']:,} rows, calibrates and chooses on "
                f"{experiment['split']['calibration']:,}, and tests on the rest. The grids are far "
                "smaller than the paper's. Boosting is discrete AdaBoost, whose raw score is its "
                "share of the vote; an SVM's raw score is its margin stretched to [0, 1]. Log-loss "
                f"clips at {CLIP:g}. With five problems, an interval is the range of the five.",
                "The paper's ADULT, LET1, LET2, COVT and HS are adult, letter-o, letter-a-to-m, "
                "covertype-2 (a random 20,000 rows) and indian-pines-11.",
                describe_learners(plan),
            ],
        ),
    ]
