"""Fit a campaign's models on the training rows, test them, and fit them again on every row."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from oddsmith.campaign.explain import Driver, find_drivers
from oddsmith.campaign.model import Campaign, outcomes_of
from oddsmith.campaign.policies import Policies
from oddsmith.campaign.record import ResponseRate
from oddsmith.campaign.rfm import RfmCells, fit_cells
from oddsmith.campaign.stored import as_json, read_stored
from oddsmith.campaign.uplift import FitPolicy, Ranking, Unmailed, compare_rankings
from oddsmith.campaign.validation import (
    Backtest,
    backtest,
    backtest_splits,
    campaign_error,
    score_test_rows,
)
from oddsmith.data.arms import mailed_of, weights_of
from oddsmith.data.dataset import Dataset
from oddsmith.data.splits import is_training
from oddsmith.files.stages import read_table, write_json, write_table
from oddsmith.models.grid import make_grid
from oddsmith.models.policy import outlier_notice
from oddsmith.models.search import Search
from oddsmith.stats.comparison import HOLDS

logger = logging.getLogger(__name__)

Progress = Callable[[str], None]

_OUTLIERS_NAMED = 5
_FILES = "campaign.json", "fit/summary.json", "fit/test_rows.parquet"


@dataclass(frozen=True, kw_only=True)
class TrainingSummary:
    """What a list and its page need to know of the training data, beyond the campaign itself."""

    rows: int
    controls: int
    response: ResponseRate
    rfm: RfmCells | None
    drivers: list[Driver]


@dataclass(frozen=True, kw_only=True)
class FitSummary:
    """How a campaign was chosen and tested."""

    # With a control group, whether uplift gets a model of its own.
    ranking: Ranking | None
    data: TrainingSummary
    # The rows that the tested campaign saw.
    training_rows: int
    folds: int
    # Of several mailings, the latest gives the test rows.
    test_mailing: str | None
    is_test_of_uplift: bool
    # The columns in which the test rows are unlike the others.
    shifted: list[str]
    backtests: list[Backtest]
    outliers: list[str]


@dataclass(frozen=True)
class Fit:
    """The slow part of a run. None of it depends on the cost, the limits or the prospects."""

    campaign: Campaign
    summary: FitSummary
    # As `validation.score_test_rows` gives them.
    test_rows: pd.DataFrame

    def write(self, folder: Path) -> None:
        campaign, summary, test_rows = self.paths(folder)
        self.campaign.save(campaign)
        write_json(as_json(self.summary), summary)
        write_table(self.test_rows, test_rows)

    @classmethod
    def read(cls, folder: Path) -> Self:
        campaign, summary, test_rows = cls.paths(folder)
        return cls(Campaign.load(campaign), read_stored(FitSummary, summary), read_table(test_rows))

    @staticmethod
    def paths(folder: Path) -> list[Path]:
        return [folder / name for name in _FILES]


def fit_campaign(
    data: Dataset, folds: Sequence[Dataset], rfm: Sequence[str], seed: int, progress: Progress
) -> Fit:
    """Each of `folds` gets a whole fit of its own, so that training rows can be tested too."""
    progress("Fitting the models")
    fit = Policies(seed)
    fit.fit_ahead(data, _groups_to_fit(data, folds))
    tested, ranking = choose_campaign(data, fit)
    test_rows = [score_test_rows(tested, data, rfm)]
    for number, fold in enumerate(folds, start=1):
        progress(f"Testing on fold {number} of {len(folds)}")
        of_fold, _ = choose_campaign(fold, fit)
        test_rows.append(score_test_rows(of_fold, fold, rfm))
    campaign, backtests = refit_campaign(data, fit, ranking)
    progress("Finding what drives the choice")
    mailing = data.people.get("mailing")
    summary = FitSummary(
        ranking=ranking,
        data=summarise_training(campaign, data, rfm, seed),
        training_rows=int(is_training(data.people).sum()),
        folds=len(folds),
        test_mailing=None if mailing is None or mailing.nunique() == 1 else mailing.iloc[-1],
        is_test_of_uplift=tested.unmailed is not None,
        shifted=tested.shifted(data.test.X),
        backtests=backtests,
        outliers=outlier_notices(data.mailed),
    )
    return Fit(campaign, summary, pd.concat(test_rows, ignore_index=True))


def start_search(data: Dataset, search: Mapping[str, Any], seed: int) -> Search:
    """A search of a study's grid, over every row that was mailed."""
    for notice in outlier_notices(data.mailed):
        logger.warning("%s", notice)
    return Search(make_grid(search, seed, data.names), data.mailed.X, outcomes_of(data.mailed))


def choose_campaign(data: Dataset, fit: Policies) -> tuple[Campaign, Ranking | None]:
    """The campaign of the training rows, and how its controls say that people should be ranked."""
    training, ranking = data.training, None
    if not mailed_of(training.people).all():
        ranking = compare_rankings(training, fit, fit.seed)
    return _campaign(training, fit, ranking), ranking


def refit_campaign(
    data: Dataset, fit: Policies, ranking: Ranking | None
) -> tuple[Campaign, list[Backtest]]:
    """The same, fitted on the test rows too, and the backtests that widen its forecasts."""
    campaign = _campaign(data, fit, ranking)
    backtests = backtest(data.mailed, fit)
    error = campaign_error([each.income / each.forecast for each in backtests])
    return replace(campaign, campaign_error=error), backtests


def summarise_training(
    campaign: Campaign, data: Dataset, rfm: Sequence[str], seed: int
) -> TrainingSummary:
    """The drivers are those of the latest mailing, whose people are most like the prospects."""
    mailed, mailing = data.mailed, data.people.get("mailing")
    latest = data if mailing is None else data.subset(data.people[mailing == mailing.iloc[-1]])
    responded = mailed.people["label"]
    return TrainingSummary(
        rows=len(data.people),
        controls=len(data.people) - len(responded),
        response=ResponseRate(
            rate=float(np.average(responded, weights=weights_of(mailed.people))),
            rate_in_file=float(responded.mean()),
            is_weighted="weight" in data.people,
        ),
        rfm=fit_cells(mailed, rfm),
        drivers=find_drivers(campaign, latest.X, seed),
    )


def outlier_notices(data: Dataset) -> list[str]:
    """A sentence for each of the first freak gifts, with its file and row."""
    outcomes = outcomes_of(data)
    return [
        f"{person['file']}, "
        + (
            f"rows {person['rows']} together: "
            if person.get("rows")
            else f"row {person['row']:,}: "
        )
        + outlier_notice(person["gift"], outcomes.gifts[row])
        for row in outcomes.outliers[:_OUTLIERS_NAMED]
        for person in [data.people.iloc[row]]
    ]


def _groups_to_fit(data: Dataset, folds: Sequence[Dataset]) -> Iterator[pd.DataFrame]:
    """Whom the final policy, the tested ones and the backtests learn from."""
    yield (mailed := data.people[mailed_of(data.people)])
    for people in (each.people for each in (data, *folds)):
        yield people[is_training(people) & mailed_of(people)]
    yield from (before for before, _ in backtest_splits(mailed))


def _campaign(data: Dataset, fit: FitPolicy, ranking: Ranking | None) -> Campaign:
    mailed = data.mailed
    campaign = Campaign.around(fit(mailed), mailed)
    own = fit if ranking and ranking.verdict == HOLDS else None
    # Of two policies whose errors partly cancel, correcting one would distort the difference.
    if not own:
        campaign = campaign.corrected(mailed)
    if mailed_of(data.people).all():
        return campaign
    controls = data.controls
    return replace(campaign, unmailed=Unmailed.fit(campaign.predict(controls.X), controls, own))
