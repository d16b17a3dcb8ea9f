"""The ranking of the learners, and the talk's conclusions."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from oddsmith.studies.experiment.page import Tables
from oddsmith.studies.experiment.verdicts import over_data_sets

_MAX_MARGIN = ("BST-DT", "STMP", "SVM")
_WELL_CALIBRATED = ("ANN", "BAG", "LR")
_BEST = ("BST-DT", "RF", "SVM")
# The talk says "a lot" and "do not benefit". We draw the line at this share of the Brier score.
_NOTABLE_GAIN = 0.05


def summarise(
    measured: Tables, published: Tables, plan: Mapping[str, Any]
) -> dict[str, pd.DataFrame]:
    """Means over trials, and then over problems."""
    losses = measured["losses"].pivot_table(
        "value", ["problem", "learner", "loss"], "method", sort=False
    )
    ranking = losses.groupby(["loss", "learner"]).mean()
    ranking["place"] = (
        ranking[["Platt", "isotonic"]].min(axis="columns").groupby("loss").rank(method="min")
    )
    ranking = ranking.reset_index().sort_values(["loss", "place"])
    curves = measured["curves"].pivot_table(
        "brier", ["problem", "learner", "size"], "method", sort=False
    )
    diagrams = measured["diagrams"]
    brier = losses.query("loss == 'brier'").droplevel("loss")
    verdicts = [*_on_shapes(diagrams), *_on_gains(brier), *_on_sizes(curves), *_on_the_best(brier)]
    return {
        "ranking": ranking,
        "losses": losses.reset_index(),
        "learning_curves": curves.reset_index(),
        "diagrams": diagrams[diagrams["trial"] == 0].drop(columns=["trial", "boldness"]),
        "verdicts": pd.DataFrame(verdicts),
    }


def _on_shapes(diagrams: pd.DataFrame) -> Iterator[dict[str, str]]:
    each_fit = diagrams.drop_duplicates(["learner", "problem", "trial", "method"])
    boldness = each_fit.pivot_table("boldness", ["learner", "problem"], "method")
    excess, measure = (
        boldness["raw"] - boldness["isotonic"],
        "Mean distance from 0.5, raw less isotonic",
    )
    for learner, gaps in excess.groupby("learner"):
        if learner in _MAX_MARGIN:
            yield over_data_sets(
                f"{learner!s} keeps its scores away from 0 and 1.", measure, gaps, below=0
            )
        elif learner == "NB":
            yield over_data_sets("NB pushes its scores toward 0 and 1.", measure, gaps, above=0)


def _on_gains(brier: pd.DataFrame) -> Iterator[dict[str, str]]:
    gain = 1 - brier[["Platt", "isotonic"]].mean(axis="columns") / brier["raw"]
    measure = "Share of the Brier score that calibration removes"
    for learner, shares in gain.groupby("learner", sort=False):
        if learner in (*_MAX_MARGIN, "NB"):
            claim = f"{learner!s} gains much from calibration (over {_NOTABLE_GAIN:.0%})."
            yield over_data_sets(claim, measure, shares, above=_NOTABLE_GAIN)
        elif learner in _WELL_CALIBRATED:
            claim = f"{learner!s} gains little from calibration (under {_NOTABLE_GAIN:.0%})."
            yield over_data_sets(claim, measure, shares, below=_NOTABLE_GAIN)


def _on_sizes(curves: pd.DataFrame) -> Iterator[dict[str, str]]:
    for claim, sizes, better, worse in (
        (
            "Platt wins with few calibration rows (128 or under).",
            "size <= 128",
            "Platt",
            "isotonic",
        ),
        ("Isotonic wins with many (2,048 or more).", "size >= 2048", "isotonic", "Platt"),
    ):
        means = curves.query(sizes).groupby("problem").mean()
        measure = f"Brier score, {better} less {worse}"
        yield over_data_sets(claim, measure, means[better] - means[worse], below=0)


def _on_the_best(brier: pd.DataFrame) -> Iterator[dict[str, str]]:
    after = brier["Platt"].unstack("learner")
    for learner in after.columns.intersection(list(_BEST)):
        rivals = after.drop(columns=list(_BEST), errors="ignore")
        rival = rivals.mean().idxmin()
        claim = (
            f"Calibrated {learner} beats every learner but "
            f"{' and '.join(n for n in _BEST if n != learner)}."
        )
        measure = f"Brier score after Platt, less that of {rival!s}, the best of the rest"
        yield over_data_sets(claim, measure, after[learner] - after[rival], below=0)
