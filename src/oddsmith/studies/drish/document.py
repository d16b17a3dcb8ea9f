"""The study's report: the answer first, then the evidence, then how it was made."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from oddsmith.report.document import Block, Bullets, Document, Picture, Section
from oddsmith.report.table import Table
from oddsmith.studies.drish import answer, tables
from oddsmith.studies.drish.results import Results
from oddsmith.studies.drish.samples import CALIBRATION
from oddsmith.studies.drish.verdicts import judge_claims

_DESCRIPTIVE = ("title", "credit", "notes", "published", "files")


def compose(
    results: Results,
    settings: Mapping[str, Any],
    *,
    sources: Mapping[str, Mapping[str, Any]],
    gift_model: Mapping[str, Any],
    notice: str = "",
    further: Sequence[Section] = (),
) -> Document:
    """The report. `sources` holds each raw file's path, size and hash."""
    verdicts = judge_claims(results, settings["currency"])
    opening: list[Block] = [
        answer.about_probabilities(results),
        answer.about_profit(results, settings["currency"]),
        answer.about_conclusions(verdicts),
        *_departures(settings),
        Picture(
            "summary",
            "Each classifier's test MSE less the base rate's, with paired 95% intervals. "
            "Left of the line is better than knowing nothing about the person.",
        ),
        tables.quality_table(results, "test", ("mse", "mll"), intervals=False),
    ]
    if settings["notes"]:
        opening += ["These results have limits:", Bullets(settings["notes"])]
    conclusions = Table(
        "A conclusion holds if every paired 95% interval behind it agrees, and fails if one "
        "contradicts it. Intervals resample the rows judged, not the training, and are not widened "
        "for the number of comparisons.",
        ["Conclusion", "Verdict", "Evidence"],
        verdicts.to_numpy().tolist(),
        text_columns=3,
    )
    other_data = (
        "" if results.published else " The paper used other data, so its figures are not shown."
    )
    return Document(
        settings["title"],
        f"Calibrated probabilities from SVMs, after Drish (2001).{other_data}",
        notice,
        [
            Section("The answer", opening),
            Section("The paper's conclusions", [conclusions]),
            _choosing(results),
            _calibration(results),
            _quality(results),
            _profit(results, settings, gift_model),
            *further,
            _inputs(settings, sources),
        ],
    )


def _departures(settings: Mapping[str, Any]) -> list[str]:
    departures = []
    if settings["calibrator"] != "binning":
        departures.append(
            f'This run calibrates with "{settings["calibrator"]}" in place of binning. The '
            'classifiers keep the paper\'s names, so read "binned" as "calibrated".'
        )
    if settings["solver"] == "approximate":
        departures.append("This run's SVMs are approximate, not solutions of the paper's problem.")
    return departures


def _choosing(results: Results) -> Section:
    picture = Picture("f1_grid", "F1 of the SVM's own yes or no, with 95% intervals.")
    return Section("Choosing C+", [answer.about_f1(results), picture, tables.f1_table(results)])


def _calibration(results: Results) -> Section:
    blocks: list[Block] = [
        "ALL(c) fits its SVM and its bins on the same training rows, with C+ = c. SPLIT(c) keeps "
        "some of them, the calibration rows, for the bins alone.",
        Picture("bin_probabilities", "Probability by bin. Bin 1 holds the highest scores."),
        tables.bin_table(results.bin_probabilities, "Probability by bin."),
    ]
    if results.published:
        published = results.published.bin_probabilities
        blocks.append(tables.bin_table(published, "The published bins.", "Published "))
    blocks.append(
        Picture(
            "reliability",
            "Reliability on the test rows, with 95% Wilson intervals and the rows in each bin. "
            "Honest probabilities lie on the diagonal.",
        )
    )
    return Section("Calibration", blocks)


def _quality(results: Results) -> Section:
    splits = [split for split in ("test", "cv", "train") if not results.on(split).empty]
    return Section(
        "Error and lift",
        [
            "As in the paper, MSE sums over both classes, which makes it twice the Brier score, "
            "and MLL is the mean log-loss in bits. Lift is the response rate of the tenth with "
            "the highest probabilities, over everyone's; ties count pro rata.",
            *(tables.quality_table(results, split) for split in splits),
            Picture("lift_test", "Lift on the test rows."),
            Picture("lift_train", "Lift on the training rows, where overfitting looks like skill."),
        ],
    )


def _profit(results: Results, settings: Mapping[str, Any], gift: Mapping[str, Any]) -> Section:
    currency = settings["currency"]
    terms = "".join(
        f" {'+' if weight >= 0 else '-'} {abs(weight):.4g} {name}"
        for name, weight in gift["coefficients"].items()
    )
    held_out = [split for split in ("test", "cv") if not results.on(split).empty]
    return Section(
        "Profit",
        [
            f"A person is mailed when probability times expected gift exceeds the cost of "
            f"{currency}{settings['cost']:g}. The expected gift is {gift['intercept']:.4g}{terms}, "
            f"a {settings['gift_model'].replace('_', '-')} fit to the training donors.",
            Picture(
                "profit",
                "Profit as the list grows, in order of expected return. Dots mark where each "
                "classifier stops.",
            ),
            *(tables.profit_table(results, split, currency) for split in held_out),
            "The calibration rows are new to a SPLIT model's SVM, but its bins and the gift model "
            "were fitted on them, so profit there is somewhat optimistic.",
            tables.profit_table(results, CALIBRATION, currency),
            tables.profit_table(results, "train", currency),
        ],
    )


def out_of_fold(results: Results, evaluation: pd.DataFrame, currency: str) -> Section:
    """Held-out profit from another run's `evaluation`, which also names its solver and folds."""
    run, other = evaluation.iloc[0], replace(results, evaluation=evaluation)
    return Section(
        "Profit out of fold",
        [
            f"These figures come from a separate run, with solver={run['solver']} and "
            f"folds={run['folds']}. Each training row is judged by an SVM, bins and gift model "
            "that never saw it.",
            tables.profit_table(other, "cv", currency),
        ],
    )


def _inputs(settings: Mapping[str, Any], sources: Mapping[str, Mapping[str, Any]]) -> Section:
    files = Table(
        "The files that were read.",
        ["Role", "File", "SHA-256", "Bytes"],
        [
            [role, Path(file["path"]).name, file["sha256"], f"{file['bytes']:,}"]
            for role, file in sources.items()
        ],
        text_columns=3,
    )
    values = Table(
        "The settings of this run.",
        ["Setting", "Value"],
        [
            [name, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)]
            for name, value in settings.items()
            if name not in _DESCRIPTIVE
        ],
        text_columns=2,
    )
    return Section("Data and settings", [*filter(None, [settings["credit"]]), files, values])
