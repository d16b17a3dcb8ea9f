"""A fitted campaign: a policy, with what it takes to read a new file and to forecast."""

import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from oddsmith.arrays import Floats, Ints
from oddsmith.campaign import drift
from oddsmith.campaign.correction import Correction
from oddsmith.campaign.features import PHRASES, STEADY
from oddsmith.campaign.migration import from_format_2
from oddsmith.campaign.stored import as_json
from oddsmith.campaign.uplift import Unmailed
from oddsmith.data.arms import weights_of
from oddsmith.data.columns import OTHER, Column, as_records, from_records, source_columns, transform
from oddsmith.data.dataset import Dataset
from oddsmith.data.splits import persons_of
from oddsmith.errors import InputError
from oddsmith.files.atomic import StrPath
from oddsmith.models.outcomes import Outcomes
from oddsmith.models.policy import MailingPolicy, predict, training_gifts
from oddsmith.saving.codec import encode
from oddsmith.saving.file import CAMPAIGN_FORMAT, read_document, write_document
from oddsmith.strings import STRING
from oddsmith.tables.options import ReadOptions
from oddsmith.tables.text_table import TextTable

logger = logging.getLogger(__name__)

_FEWEST_LATER, _SHARE_LATER = 10, 0.05


class Scores(NamedTuple):
    """For each person: the chance and size of a gift if mailed, and the income if not."""

    probability: Floats
    gift: Floats
    unmailed: Floats

    @property
    def income(self) -> Floats:
        return self.probability * self.gift

    @property
    def uplift(self) -> Floats:
        """What a letter adds."""
        return self.income - self.unmailed


@dataclass(frozen=True, kw_only=True)
class Campaign:
    columns: list[Column]
    policy: MailingPolicy
    profile: drift.Profile
    # The mean of (gift / expected gift) squared, over the donors.
    gift_spread: float
    # The standard error of an expected income, as a share of it.
    relative_error: float
    # How far whole mailings stray from their forecasts: a 95% half-width on the log scale.
    campaign_error: float = 0.0
    # It scales each expected gift. A campaign from an earlier release has none.
    correction: Correction | None = None
    # Without a control group, nobody is expected to give unless mailed.
    unmailed: Unmailed | None = None
    # If it was fitted on a log, the keys of its definition that turn a log into features.
    log: dict[str, Any] | None = None

    @classmethod
    def around(cls, policy: MailingPolicy, data: Dataset) -> Self:
        """The campaign of a policy that was fitted on `data`."""
        outcomes, weights = outcomes_of(data), weights_of(data.people)
        responded = outcomes.responded
        donors = responded & ~np.isnan(outcomes.gifts)
        gifts, shares = outcomes.gifts[donors], weights[donors] / weights[donors].sum()
        mean = shares @ gifts
        expected = training_gifts(policy, data.X, donors).clip(mean / 10)
        # The squared relative errors of the response rate and of the mean gift.
        rate = np.average(responded, weights=weights)
        variance = np.sum((weights * (responded - rate)) ** 2) / weights[responded].sum() ** 2
        variance += np.sum((shares * (gifts / mean - 1)) ** 2)
        # Without contacts everyone counts as mailed, so the prospects cannot be other people.
        steady = STEADY if "letters" in data.X else ()
        growing = PHRASES.keys() - steady if "mailing" in data.people else set()
        watched = data.X.drop(columns=list(growing), errors="ignore")
        return cls(
            columns=data.columns,
            policy=policy,
            profile=drift.profile_of(watched, weights),
            gift_spread=max(float(shares @ (gifts / expected) ** 2), 1.0),
            relative_error=float(np.sqrt(variance)),
        )

    def corrected(self, data: Dataset) -> Self:
        """With what the default policy's own folds of `data` show that it overrates.

        The probabilities hold up by themselves, so a fixed gift leaves nothing to correct.
        """
        smallest, largest = self.policy.gift_range_
        if smallest == largest:
            return self
        outcomes, (probability, gift) = outcomes_of(data), self.policy.held_out()
        given = np.where(np.isnan(outcomes.gifts), gift, outcomes.gifts)
        return replace(self, correction=Correction.fit(probability * gift, given, outcomes.counts))

    @property
    def needs(self) -> list[str]:
        """The columns that a file must hold to be scored."""
        return source_columns(self.columns)

    @property
    def policies(self) -> list[MailingPolicy]:
        """Its own, and then any for those who get no letter."""
        own = self.unmailed.policy if self.unmailed else None
        return [self.policy, own] if own else [self.policy]

    def predict(self, X: pd.DataFrame) -> tuple[Floats, Floats]:
        """Each person's probability of giving, and the gift to expect if they do."""
        return self.score(X)[:2]

    def score(self, X: pd.DataFrame) -> Scores:
        """Those, and what they would give without a letter."""
        return self.combine([predict(policy, X) for policy in self.policies])

    def combine(self, predictions: Sequence[tuple[Floats, Floats]]) -> Scores:
        """The scores, from the probabilities and gifts of each of its `policies`."""
        (probability, gift), *own = predictions
        if self.correction:
            gift = gift * self.correction.factors(probability * gift)
        if not (line := self.unmailed):
            return Scores(probability, gift, np.zeros(len(gift)))
        anyway = np.multiply(*own[0]) if own else line.intercept + line.slope * (probability * gift)
        return Scores(probability, gift, anyway)

    def shifted(self, X: pd.DataFrame) -> list[str]:
        """The columns in which these people are unlike the past ones."""
        return drift.shifted(drift.count(X, self.profile), self.profile)

    def save(self, path: StrPath) -> None:
        unmailed = self.unmailed and dict(vars(self.unmailed))
        profile = {name: as_json(each) for name, each in self.profile.items()}
        plain = {"columns": as_records(self.columns), "profile": profile, "unmailed": unmailed}
        parts = vars(self) | plain | {"correction": self.correction and as_json(self.correction)}
        encoded = encode({k: v for k, v in parts.items() if v or k not in ("log", "correction")})
        if '"skops":' in json.dumps(encoded):
            message = (
                "%s holds a model of scikit-learn's, so another version of it may not open it."
            )
            logger.warning(message, path)
        write_document(encoded, path, CAMPAIGN_FORMAT)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        return cls.from_document(read_document(path, CAMPAIGN_FORMAT), path)

    @classmethod
    def from_document(cls, document: dict[str, Any], path: StrPath) -> Self:
        """From a file of any format, as `read_document` gives it."""
        parts = document["model"]
        try:
            if document["format_version"] < 3:
                return cls(**from_format_2(parts))._tried()
            unmailed = Unmailed(**parts["unmailed"]) if parts.get("unmailed") else None
            columns = from_records(parts["columns"])
            profile = {name: drift.Histogram(**each) for name, each in parts["profile"].items()}
            typed = {"columns": columns, "profile": profile, "unmailed": unmailed}
            if "correction" in parts:
                parts = parts | {"correction": Correction(**parts["correction"])}
            return cls(**parts | typed)._tried()
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise InputError(
                f"{path} cannot be loaded. A part is missing or malformed ({error}). Restore it, "
                "or fit the campaign again."
            ) from error

    def _tried(self) -> Self:
        """A part that is missing deep inside shows on the first person scored, so score one."""
        blank = pd.DataFrame("", [2], self.needs, dtype=STRING)
        options = ReadOptions(as_of="2000-01-01")
        X = transform(self.columns, TextTable("It", blank, read_options=options))
        self.score(X)
        self.shifted(X)
        return self


@dataclass
class Scoring:
    """A campaign at work on one file, whole or in blocks. Its warnings cover all the rows."""

    campaign: Campaign
    _counts: dict[str, Ints] = field(default_factory=dict)
    # For each column with a category that the campaign never saw: the file and the first row.
    _new: dict[str, tuple[str, int]] = field(default_factory=dict)
    _has_as_of: bool = False

    def predict(self, table: TextTable) -> tuple[Floats, ...]:
        """The parts of `Scores`. The last comes only from a campaign with a control group."""
        X = transform(self.campaign.columns, table)
        self.watch(X, table)
        return self.campaign.score(X)[: 3 if self.campaign.unmailed else 2]

    def watch(self, X: pd.DataFrame, table: TextTable) -> None:
        """Take note of how these features, which were made from `table`, differ from the past."""
        profile = self.campaign.profile
        for name, counts in drift.count(X, profile).items():
            self._counts[name] = self._counts.get(name, 0) + counts
            if profile[name].edges is None and counts[-1] and not profile[name].counts[-1]:
                self._new.setdefault(name, (table.name, table.cells.index[X[name] == OTHER][0]))
        self._has_as_of = bool(table.read_options.as_of)

    def require_same_period(self, name: str) -> None:
        """Dates that do not count back from a mailing make everyone in a later file look recent."""
        for column in self.campaign.columns:
            counts = self._counts.get(column.name)
            if column.recipe.date and not column.recipe.relative and counts is not None:
                later = counts[-2]
                if later >= max(_FEWEST_LATER, _SHARE_LATER * counts.sum()):
                    raise InputError(
                        f'{name} has {later:,} rows whose "{column.source}" is later than any that '
                        "the campaign has seen, so their scores would be wrong. Give the past "
                        'table its "as_of", run `oddsmith mailing` again, and then give --as-of.'
                    )

    def finish(self) -> str:
        """Warn of new categories, and give the warning of drift, if there is one."""
        for name, (file, row) in self._new.items():
            message = '%s: in %d of the rows, from row %d, "%s" holds a category that is new.'
            logger.warning(message, file, self._counts[name][-1], row, name)
        if self._has_as_of and not any(each.recipe.relative for each in self.campaign.columns):
            logger.warning('"as_of" changes nothing: this campaign counts no date back from it.')
        return drift.drift_warning(drift.shifted(self._counts, self.campaign.profile))


def outcomes_of(data: Dataset) -> Outcomes:
    """How its people answered."""
    people = data.people
    return Outcomes.check(people["gift"], people.get("weight"), people["label"], persons_of(people))
