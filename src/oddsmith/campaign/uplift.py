"""What a letter adds to people's giving, as a random control group shows it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from oddsmith.arrays import Bools, Floats
from oddsmith.data.arms import LETTER, contrast_weights, had_other_letter, mailed_of, weights_of
from oddsmith.data.dataset import Dataset
from oddsmith.data.splits import persons_of, stratified_folds
from oddsmith.errors import InputError
from oddsmith.models.policy import MailingPolicy, predict
from oddsmith.numerics.additive_terms import FEWEST_PEOPLE
from oddsmith.stats.comparison import CANNOT_TELL, Estimate, draw_sums, estimate, verdict
from oddsmith.stats.intervals import normal_quantile

FitPolicy = Callable[[Dataset], MailingPolicy]

_FOLDS, _ROUNDS = 3, 500
# A control column with more values than this holds something other than letters.
_MOST_LETTERS = 20


@dataclass(frozen=True, kw_only=True)
class Unmailed:
    """A person's income without a letter: a line in their income with one, or else a `policy`.

    The line leaves the ranking as it is. A policy that was fitted on the controls may change it.
    """

    intercept: float
    slope: float
    # The standard error of the controls' mean, as a share of their expected income if mailed.
    relative_error: float
    policy: MailingPolicy | None = None

    @classmethod
    def fit(
        cls, if_mailed: tuple[Floats, Floats], controls: Dataset, own: FitPolicy | None = None
    ) -> Self:
        """`if_mailed` is each control's probability and gift, from a model that never saw them."""
        probability, gift = if_mailed
        income, weights = probability * gift, weights_of(controls.people)
        given = controls.people["gift"].to_numpy()
        given, shares = np.where(np.isnan(given), gift, given), weights / weights.sum()
        level, usual = shares @ given, shares @ income
        spread = shares @ (income - usual) ** 2
        slope = shares @ ((income - usual) * given) / spread if spread > 1e-12 else 0.0
        # Neither term may be negative, or some people would take money back.
        slope = float(np.clip(slope, 0, level / usual))
        # One further gift keeps the error above 0 where no control gave.
        error = np.hypot(np.linalg.norm(shares * (given - level)), shares @ gift / len(gift))
        return cls(
            intercept=float(level - slope * usual),
            slope=slope,
            relative_error=float(error / usual),
            policy=own(controls) if own else None,
        )


@dataclass(frozen=True)
class Ranking:
    """Whether a model of the uplift ranks people better than their income does, and than chance.

    Each comparison is the mean extra uplift a person, over all lengths of list. There is none if
    too few of the controls gave.
    """

    verdict: str
    over_income: Estimate | None = None
    over_chance: Estimate | None = None


@dataclass(frozen=True, kw_only=True)
class LetterEffect:
    """What one of several letters added to the income from each of the `people` who got it."""

    letter: str
    people: int
    uplift: Estimate


def compare_letters(people: pd.DataFrame) -> list[LetterEffect]:
    """Each letter against the controls of the mailings that it was in, with a 95% interval."""
    names = sorted(people[LETTER].dropna().unique()) if LETTER in people else []
    trial, found = people.get("mailing", pd.Series("", people.index)), []
    is_control = ~mailed_of(people)
    gifts = people["gift"].fillna(people["gift"][people["label"]].mean())
    for name in names if len(names) <= _MOST_LETTERS else []:
        got = people[LETTER].notna().to_numpy() & ~had_other_letter(people, name)
        rows = (got | is_control) & trial.isin(set(trial[got]) & set(trial[is_control])).to_numpy()
        if (got & rows).sum() < FEWEST_PEOPLE:
            continue
        weights, given = contrast_weights(people[rows]), gifts[rows]
        weights = weights / weights[got[rows]].sum()
        arms = [trial[rows], got[rows]]
        size = pd.Series(abs(weights), given.index)
        means = (size * given).groupby(arms).transform("sum") / size.groupby(arms).transform("sum")
        half_width = normal_quantile(0.95) * float(np.linalg.norm(weights * (given - means)))
        gap = float(weights @ given)
        uplift = Estimate(gap, gap - half_width, gap + half_width)
        found.append(LetterEffect(letter=name, people=int(got[rows].sum()), uplift=uplift))
    return found


def compare_rankings(data: Dataset, fit: FitPolicy, seed: int) -> Ranking:
    """The measure is the area between two Qini curves, on rows that neither model saw."""
    people = data.people
    try:
        income, unmailed = _held_out(data, fit, seed)
    except InputError:
        return Ranking(CANNOT_TELL)
    given = people["gift"].fillna(people["gift"][people["label"]].mean()).to_numpy()
    uplifts = contrast_weights(people) * (given - unmailed) / weights_of(data.mailed.people).sum()
    by_uplift, by_income = (pd.Series(each).rank(pct=True) for each in (income - unmailed, income))
    rivals = by_income, by_uplift.mean()
    terms = np.column_stack([uplifts * (by_uplift - each) for each in rivals])
    over_income, over_chance = map(estimate, draw_sums(terms, rounds=_ROUNDS, seed=seed))
    # Its worse comparison decides.
    worst = min(over_income, over_chance, key=lambda each: each.low)
    return Ranking(verdict(worst, above=0), over_income, over_chance)


def _held_out(data: Dataset, fit: FitPolicy, seed: int) -> tuple[Floats, Floats]:
    """Each person's expected income with a letter and without, from the other folds."""
    mailed, responded = mailed_of(data.people), data.people["label"].to_numpy()
    fold_of = np.empty(len(mailed), dtype=np.intp)
    for arm in (mailed, ~mailed):
        fold_of[arm] = stratified_folds(responded[arm], _FOLDS, seed)
    if (persons := persons_of(data.people)) is not None:
        # In a log, one person can be in both arms, and must still be in one fold.
        fold_of = stratified_folds(responded, _FOLDS, seed, persons)

    def incomes(arm: Bools) -> Floats:
        values = np.empty(len(arm))
        for held_out in (fold_of == fold for fold in range(_FOLDS)):
            policy = fit(data.subset(data.people[arm & ~held_out]))
            values[held_out] = np.multiply(*predict(policy, data.X[held_out]))
        return values

    unmailed = incomes(~mailed)
    return incomes(mailed), unmailed
