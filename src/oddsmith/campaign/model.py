"""A fitted campaign, which scores a new file without retraining."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from oddsmith.arrays import Floats
from oddsmith.calibrators import Calibrator
from oddsmith.campaign import drift
from oddsmith.columns import columns_behind, indicator
from oddsmith.features.mapping import OTHER, follow_all
from oddsmith.features.recipes import Recipe, source_columns
from oddsmith.features.scaling import Scaler, z_score
from oddsmith.files.atomic import StrPath
from oddsmith.files.text_table import TextTable
from oddsmith.gifts import GiftModel
from oddsmith.learners.additive import Additive
from oddsmith.saving.codec import encode
from oddsmith.saving.file import CAMPAIGN_FORMAT, read_document, write_document
from oddsmith.svm.model import Model

logger = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Campaign:
    """The `members` were each fitted without one fold, and their scores are averaged."""

    recipes: dict[str, dict[str, Recipe]]
    scaler: Scaler
    # The inputs that were sometimes missing in training. Being missing is a feature too.
    gappy: list[str]
    learner: str
    members: list[Additive | Model]
    calibrator: Calibrator
    gift_model: GiftModel
    profile: drift.Profile
    # The mean of (gift / expected gift) squared, over the donors.
    gift_spread: float
    # The standard error of an expected income, as a share of it.
    relative_error: float
    # No more is expected of anyone, or one freak input would swamp a forecast. Format 1 has none.
    largest_gift: float | None = None

    @property
    def columns(self) -> list[str]:
        """What a file must hold to be scored."""
        return source_columns(*self.recipes.values())

    @property
    def gift_columns(self) -> list[str]:
        """What the expected gift rests on."""
        return columns_behind(self.gift_model.coefficients, self._named_recipes)

    @property
    def _named_recipes(self) -> dict[str, Recipe]:
        return {name: recipe for group in self.recipes.values() for name, recipe in group.items()}

    def shifted(self, inputs: pd.DataFrame) -> list[str]:
        """The columns in which these people are unlike the training rows."""
        return columns_behind(drift.shifted(inputs, self.profile), self._named_recipes)

    def read(self, table: TextTable) -> pd.DataFrame:
        """A file's inputs as numbers."""
        inputs = inputs_of(pd.DataFrame(follow_all(self.recipes, table)))
        for column in self._named_recipes:
            other = indicator(column, OTHER)
            if other in inputs and inputs[other].any() and not self.scaler[other]["mean"]:
                rows = table.cells.index[inputs[other] > 0]
                message = '%s: in %d of the rows, from row %d, "%s" holds a category that is new.'
                logger.warning(message, table.name, len(rows), rows[0], column)
        if table.conventions.as_of and not any(
            "relative" in r for r in self._named_recipes.values()
        ):
            logger.warning('"as_of" changes nothing: this campaign counts no date back from it.')
        return inputs

    def predict(self, inputs: pd.DataFrame) -> tuple[Floats, Floats]:
        """Each person's probability of giving, and the gift to expect if they do."""
        features = design(inputs, self.scaler, self.gappy)
        scores = np.mean([member.decision_values(features) for member in self.members], axis=0)
        gifts = np.minimum(self.gift_model.predict(inputs), self.largest_gift or np.inf)
        return self.calibrator.predict(scores), gifts

    def save(self, path: StrPath) -> None:
        members = [asdict(each) if isinstance(each, Additive) else each for each in self.members]
        parts = vars(self) | {"members": members, "gift_model": asdict(self.gift_model)}
        write_document(encode(parts), path, CAMPAIGN_FORMAT)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        return cls.from_parts(read_document(path, CAMPAIGN_FORMAT)["model"])

    @classmethod
    def from_parts(cls, parts: dict[str, Any]) -> Self:
        members = [
            Additive(**each) if isinstance(each, dict) else each for each in parts["members"]
        ]
        rebuilt: dict[str, Any] = {
            "members": members,
            "gift_model": GiftModel(**parts["gift_model"]),
        }
        return cls(**parts | rebuilt)


def inputs_of(rows: pd.DataFrame) -> pd.DataFrame:
    """The marked columns of a stage table, without their marks. The first of a name counts."""
    inputs = rows.filter(like=":").rename(columns=lambda name: name.partition(":")[2])
    return inputs.loc[:, ~inputs.columns.duplicated()]


def design(inputs: pd.DataFrame, scaler: Scaler, gappy: Sequence[str]) -> Floats:
    """Z-scores, with 0 for a missing value, and then whether each `gappy` input is missing."""
    scaled = z_score(inputs, scaler, mark="")[list(scaler)]
    return np.hstack([scaled, inputs[list(gappy)].isna()]).astype(float)
