"""The page of the lesson."""

from collections.abc import Mapping
from typing import Any

from oddsmith.report.document import Picture, Section
from oddsmith.studies.experiment.page import Tables, as_table

TITLE = "A score is not a probability"
SUBTITLE = (
    "After the blog post Platt scaling - calibrating classifier probabilities (2014), on "
    "synthetic data."
)


def sections(tables: Tables, published: Tables, plan: Mapping[str, Any]) -> list[Section]:
    split = plan["experiment"]["split"]
    sources = {
        "ours": tables["diagrams"].query("method == 'raw'"),
        "published": published["histograms"],
    }
    shares, headings = {}, {"bin": "Raw score"}
    for learner in tables["losses"]["learner"].unique():
        for source, rows in sources.items():
            positives = (
                rows[rows["learner"] == learner]
                .set_index("bin")["positives"]
                .reindex(range(10), fill_value=0)
            )
            shares[f"{source} {learner}"] = positives / positives.sum()
            headings[f"{source} {learner}"] = (
                learner if source == "ours" else f"Published {learner}"
            )
    histograms = positives.to_frame().assign(
        bin=[f"{k / 10:.1f} to {(k + 1) / 10:.1f}" for k in range(10)], **shares
    )
    columns = {
        "learner": "Classifier",
        "method": "Scores",
        "brier": "Brier score",
        "log_loss": "Log-loss",
        "ece": "ECE",
    }
    return [
        Section(
            "Before and after",
            [
                f"Each classifier learns from {split['fit']:,} rows of scikit-learn's "
                f"make_classification, and each calibrator from {split['calibration']:,} "
                "others. The rest test. SVC's raw score is its margin, stretched to run from "
                "0 to 1.",
                Picture(
                    "before_and_after",
                    "A calibrated curve follows the grey diagonal. Bars are 95% intervals.",
                ),
                as_table("Losses on the test rows. Lower is better.", tables["losses"], columns),
                as_table(
                    "Where the positive rows' raw scores fall. The post had far fewer rows.",
                    histograms,
                    headings,
                    **dict.fromkeys(shares, ".0%"),
                ),
            ],
        )
    ]
