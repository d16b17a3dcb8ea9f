"""The study's result tables, and ways to look things up in them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from oddsmith.files.stages import read_table
from oddsmith.studies.drish import names
from oddsmith.studies.drish.samples import CALIBRATION


@dataclass(frozen=True)
class Published:
    """The paper's three tables."""

    f1_grid: pd.DataFrame
    bin_probabilities: pd.DataFrame
    evaluation: pd.DataFrame

    def on(self, split: str) -> pd.DataFrame:
        """The figures for one split, by classifier."""
        return self.evaluation[self.evaluation["split"] == split].set_index("classifier")


@dataclass(frozen=True)
class Results:
    """Our tables, and the paper's if the data set is the paper's."""

    f1_grid: pd.DataFrame
    bin_probabilities: pd.DataFrame
    evaluation: pd.DataFrame
    differences: pd.DataFrame
    published: Published | None = None

    @property
    def selected_c_pos(self) -> float:
        return float(self.f1_grid["c_pos"][self.f1_grid["selected"]].item())

    @property
    def selected_svm(self) -> str:
        """SPLIT at the C+ that F1 chose: the SVM picked without a look at the test rows."""
        return names.svm_name("split", self.selected_c_pos)

    @property
    def profit_split(self) -> str:
        """The best-held-out sample whose gifts are known, or else test."""
        known = (split for split in ("test", "cv", CALIBRATION) if self.has_profit(split))
        return next(known, "test")

    def on(self, split: str) -> pd.DataFrame:
        """The measures for one sample, by classifier. Empty if there is no such sample."""
        return self.evaluation[self.evaluation["split"] == split].set_index("classifier")

    def has_profit(self, split: str) -> bool:
        return bool(self.on(split)["profit"].notna().any())

    def row(self, classifier: str, split: str) -> dict[Any, Any]:
        """One classifier's measures on one sample."""
        return self.on(split).to_dict("index")[classifier]

    def difference(self, first: str, second: str, split: str, measure: str) -> dict[Any, Any]:
        """`first` less `second`: its difference, low and high."""
        keys = self.differences[["classifier", "versus", "split", "measure"]]
        (found,) = self.differences[(keys == [first, second, split, measure]).all(axis=1)].to_dict(
            "records"
        )
        return found


def read_results(paths: Mapping[str, str]) -> Results:
    """`paths` names each table's file, with "published_" before the paper's."""
    published = None
    if paths.get("published_evaluation"):
        tables = ("f1_grid", "bin_probabilities", "evaluation")
        published = Published(*(read_table(paths[f"published_{name}"]) for name in tables))
    return Results(
        read_table(paths["f1_grid"]),
        read_table(paths["bin_probabilities"]),
        pd.concat(read_table(paths[name]) for name in ("evaluation", "calibration_rows")),
        read_table(paths["differences"]),
        published,
    )
