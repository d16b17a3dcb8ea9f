"""The page of the leaderboard."""

from collections.abc import Mapping
from typing import Any

from oddsmith.report.document import Block, Picture, Section
from oddsmith.studies.experiment.measures import CLIP, LOSS_NAMES
from oddsmith.studies.experiment.page import Tables, as_table, describe_learners
from oddsmith.studies.leaderboard.summary import ALL_SIZES, DEVELOPMENT, REPORTED

TITLE = "A leaderboard of calibrators"
SUBTITLE = "Every calibrator in Oddsmith, and scikit-learn's, on the same held-out scores."


def sections(tables: Tables, published: Tables, plan: Mapping[str, Any]) -> list[Section]:
    blocks: list[Block] = [Picture("ranks", "Mean ranks on the reported half of the data sets.")]
    for loss, rows in tables["ranks"].groupby("loss"):
        reported = rows[rows["half"] == REPORTED].pivot_table(
            "mean_rank", "method", "size", sort=False
        )
        if reported.empty:
            continue
        headings = {"method": "Method"} | {
            size: "All sizes" if size == ALL_SIZES else f"{size} rows" for size in reported.columns
        }
        developed = rows[(rows["half"] == DEVELOPMENT) & (rows["size"] == ALL_SIZES)]
        table = reported.assign(developed=developed.set_index("method")["mean_rank"]).sort_values(
            ALL_SIZES
        )
        headings["developed"] = "Development half"
        caption = f"Mean rank by {LOSS_NAMES[str(loss)]}, by the size of the calibration set."
        blocks.append(
            as_table(caption, table.reset_index(), headings, **dict.fromkeys(headings, ".1f"))
        )
    halves = tables["losses"].groupby("half")["problem"].unique().map(", ".join)
    experiment = plan["experiment"]
    method: list[Block] = [
        f"Each trial of {experiment['trials']} takes up to {experiment['rows']:,} rows of a set, "
        f"fits on {experiment['split']['fit']:.0%}, draws stratified calibration sets from the "
        f"next {experiment['split']['calibration']:.0%} and tests on the rest. Methods have their "
        "default options, and are ranked by mean loss for each set, learner and size. Only "
        "the larger sets reach the larger sizes. Log-loss clips every method's probabilities "
        f"at {CLIP:g}.",
        *(f"The {half!s} half: {problems}." for half, problems in halves.items()),
        describe_learners(plan),
    ]
    return [Section("Ranks", blocks), Section("Method", method)]
