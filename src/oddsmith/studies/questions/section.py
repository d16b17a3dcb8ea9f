"""The report's section on the open questions."""

from collections.abc import Mapping

import pandas as pd

from oddsmith.report.document import Block, Heading, Picture, Section
from oddsmith.report.table import Table
from oddsmith.report.wording import Numbers
from oddsmith.studies.questions.answers import ANSWERS

# Each question, and how it is put to the data.
_QUESTIONS = {
    "penalties": (
        "Does the ratio C+/C- matter, or the size?",
        "Either both penalties are scaled together, or C+ changes alone.",
    ),
    "kernels": (
        "Does a high-degree polynomial kernel overfit less? Does a wider RBF?",
        "Each kernel gets penalties that balance the classes, at the size that log-loss on the "
        "calibration rows prefers. A lower gamma is a wider RBF. Polynomials are "
        "(u.v / features + 1) to their degree, on features clipped at 3 standard deviations.",
    ),
    "selection": (
        "Is F1 a good way to choose?",
        "Each criterion picks an SVM on the calibration rows; log-loss and profit use bins fitted "
        "out of fold. The broad grid adds smaller penalties and wider kernels to the paper's. "
        "The tuned SVM is its pick by log-loss.",
    ),
    "calibrators": (
        "Which calibrator, how many bins, and one split or cross-fitting?",
        "Every method gets the same scores and its default options. Methods that learn no base "
        "rate are far off the scale. Cross-fitting averages five SVMs, each binned on its own "
        "held-out fifth, so it also gains from averaging.",
    ),
    "timing": (
        "Is training time quadratic in rows and flat in features?",
        "Three samples of each size are fitted on one thread. Features are multiplied by copying "
        "columns, scaled to keep the kernel the same. Times differ from run to run.",
    ),
    "other_data": (
        "Does binning suit naive Bayes better on other data?",
        "Each set, or a sample of a large one, is split as the study's is, with 30% held out to "
        "test. Categories become columns of 0 and 1.",
    ),
    "seeds": (
        "How far do the figures move from seed to seed?",
        "Each seed draws the calibration rows and the F1 grid's rows afresh. The test rows stay, "
        "so these intervals are over seeds. ALL and naive Bayes do not depend on the seed.",
    ),
    "trees": (
        "How do Zadrozny and Elkan's trees compare?",
        "The trees are binary and split by entropy, where theirs were C4.5's. Smoothing and "
        "curtailing use as many rows as hold ten donors on average.",
    ),
}
_FURTHER_COLUMNS = {
    "setting": ("Setting", "{}"),
    "positive_rate": ("Positives", "{:.1%}"),
    "fit_auc": ("Fit AUC", "{:.3f}"),
    "test_auc": ("Test AUC", "{:.3f}"),
    "lowest": ("Lowest", "{:.5f}"),
    "highest": ("Highest", "{:.5f}"),
    "times_best_svm": ("Times best SVM", "{:.0f}"),
}


def questions_section(tables: Mapping[str, pd.DataFrame], preface: str) -> Section:
    """For each question: the answer, the method, the figure and the table."""
    blocks: list[Block] = [
        "Every SVM here is fitted by the fast solver on the fit rows and binned on the calibration "
        "rows, as SPLIT is. Gaps are in test MSE, with paired 95% intervals, which are not widened "
        f"for the number of comparisons. {preface}".strip()
    ]
    for number, (name, (question, method)) in enumerate(_QUESTIONS.items(), start=1):
        table = tables[name]
        blocks += [
            Heading(f"{number}. {question}"),
            ANSWERS[name](table),
            Picture(f"question_{name}", method),
            *([_timing_table(table)] if name == "timing" else _gap_tables(table)),
        ]
    return Section("Open questions", blocks)


def _gap_tables(table: pd.DataFrame) -> list[Table]:
    numbers = Numbers()
    further = {name: look for name, look in _FURTHER_COLUMNS.items() if name in table}
    return [
        Table(
            f"{group}. Reference: {rows['reference'].iloc[0]}.",
            [
                "Variant",
                "Test MSE",
                "Gap to the reference",
                *(head for head, _ in further.values()),
            ],
            [
                [
                    row["variant"],
                    numbers(row["test_mse"], "mse"),
                    ""
                    if row["variant"] == row["reference"]
                    else numbers.gap(row["gap"], row["gap_low"], row["gap_high"], "mse"),
                    *(
                        "" if pd.isna(row[name]) else form.format(row[name])
                        for name, (_, form) in further.items()
                    ),
                ]
                for row in rows.to_dict("records")
            ],
        )
        for group, rows in table.dropna(subset="gap").groupby("group", sort=False)
    ]


def _timing_table(table: pd.DataFrame) -> Table:
    return Table(
        "The power that fits processor time best.",
        ["Solver", "Varies", "Power", "95% interval"],
        [
            [
                row["solver"],
                row["varies"],
                f"{row['exponent']:.2f}",
                f"{row['exponent_low']:.2f} to {row['exponent_high']:.2f}",
            ]
            for row in table.drop_duplicates(["solver", "varies"]).to_dict("records")
        ],
        text_columns=2,
    )
