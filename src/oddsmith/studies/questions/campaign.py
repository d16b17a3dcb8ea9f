"""A campaign's rows by part, and the paper's way of judging a classifier on them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from oddsmith.arrays import Bools, Floats
from oddsmith.calibrators import Binning
from oddsmith.calibrators.cross_fitting import deal_folds, out_of_fold, tolerating_bad_models
from oddsmith.columns import feature_matrix
from oddsmith.learners.naive_bayes import NaiveBayes
from oddsmith.studies.paired import mse_gaps

BINNED_NAIVE_BAYES = "Binned naive Bayes"


class Rows(NamedTuple):
    features: Floats
    positive: Bools


@dataclass(frozen=True)
class Campaign:
    """`people` is a scaled stage table. Scores are arrays with one value for each of its rows."""

    people: pd.DataFrame
    seed: int
    bins: int = 10
    intervals: int = 10
    rounds: int = 2000

    @cached_property
    def everyone(self) -> Rows:
        return Rows(feature_matrix(self.people), self.people["label"].to_numpy())

    def among(self, *parts: str) -> Bools:
        return self.people["part"].isin(parts).to_numpy()

    def rows(self, *parts: str) -> Rows:
        chosen = self.among(*parts)
        return Rows(self.everyone.features[chosen], self.everyone.positive[chosen])

    def sample(self, rows: int) -> Bools:
        """Up to `rows` of the fit rows, at random. A smaller sample lies within a larger one."""
        chosen = np.zeros(len(self.people), dtype=bool)
        shuffled = np.random.default_rng(self.seed).permutation(np.flatnonzero(self.among("fit")))
        chosen[shuffled[:rows]] = True
        return chosen

    def binned(self, scores: Floats, on: tuple[str, ...] = ("calibration",)) -> Floats:
        """The test rows' probabilities, from bins fitted on the parts named."""
        with tolerating_bad_models():
            binning = Binning(bins=self.bins).fit(scores[self.among(*on)], self.rows(*on).positive)
        return binning.predict(scores[self.among("test")])

    def binned_out_of_fold(self, scores: Floats) -> Floats:
        """The calibration rows' probabilities, each from bins that did not see it."""
        positive = self.rows("calibration").positive
        # Smoothed, so that one surprise in a small bin cannot make the log-loss infinite.
        binning = Binning(bins=self.bins, smoothing=2)
        fold_of = deal_folds(positive, 5, self.seed)
        return out_of_fold(binning, scores[self.among("calibration")], positive, fold_of)

    def binned_naive_bayes(self) -> Floats:
        """The paper's best classifier, on the test rows."""
        training = ("fit", "calibration")
        model = NaiveBayes.fit(*self.rows(*training), intervals=self.intervals)
        return self.binned(model.log_odds(self.everyone.features), training)

    def compare(self, group: str, variants: Mapping[str, Floats], reference: str) -> pd.DataFrame:
        """One group of a question's table, from probabilities for the test rows."""
        positive = self.rows("test").positive
        table = mse_gaps(positive, variants, reference, rounds=self.rounds, seed=self.seed)
        table.insert(0, "group", group)
        return table
