"""What moves a campaign's predictions: over everyone, and for each person in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import exprel, log_expit, logit

from oddsmith.arrays import Bools, Floats, Ints
from oddsmith.campaign.drift import Histogram
from oddsmith.campaign.features import OF_GIFTS, OF_LETTERS, PHRASES
from oddsmith.campaign.model import Campaign, Scores
from oddsmith.campaign.wording import Wording
from oddsmith.data.encoding import PREFIX_MARK
from oddsmith.models.policy import MailingPolicy, explain, predict, rows_a_block
from oddsmith.numerics.additive_terms import FEWEST_PEOPLE
from oddsmith.threads import side_by_side

_MOST_DRIVERS, _MOST_LEVELS, _CURVE_POINTS = 12, 6, 25
_ROWS_SAMPLED, _COPIES_OF_A_BLOCK = 5000, 3
# Columns with this rank correlation say one thing, which a model may split between them anyhow.
_ALIKE = 0.8
# A reason must have this share of the effect of the person's strongest.
_REASONS_A_SIDE, _LEAST_REASON = 2, 0.15


@dataclass(frozen=True, kw_only=True)
class Point:
    """What a letter brings from an otherwise typical person, with a 95% band. None is a gap."""

    value: float | str | None
    uplift: float
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class Driver:
    """A column, with the `companions` that move with it, and their `share` of the influence.

    A number has a `curve`. Its gap, a few values or the commonest categories are `levels`. A column
    that only the trees use has neither.
    """

    column: str
    companions: list[str]
    share: float
    curve: list[Point]
    levels: list[Point]


def find_drivers(campaign: Campaign, X: pd.DataFrame, seed: int) -> list[Driver]:
    """The columns whose contributions to the uplift vary most among these people."""
    sample = X.sample(min(_ROWS_SAMPLED, len(X)), random_state=seed)
    _, effects = contributions(campaign, sample)
    effects -= effects.mean(axis=0)
    groups = _alike(sample, pd.Series(abs(effects).mean(axis=0), X.columns))
    for name, companions in groups.items():
        _pool(effects, sample, [name, *companions])
    moved = pd.Series(abs(effects).mean(axis=0), X.columns)
    shares = (moved / (moved.sum() or 1))[list(groups)].sort_values(ascending=False, kind="stable")
    arms = [_Arm(*each, sample) for each in zip(campaign.policies, _weights(campaign), strict=True)]
    unmailed = campaign.unmailed
    anyway = unmailed.intercept if unmailed and not unmailed.policy else 0.0

    def points(name: str, values: list[Any]) -> list[Point]:
        if not values:
            return []
        people = _moving_with(sample, name, groups[name], values)
        found = np.array([arm.along(name, people) for arm in arms])
        if campaign.correction and arms[0].weight:
            found *= campaign.correction.factors(found / arms[0].weight)
        uplift = found[:, 0].sum(axis=0) - anyway
        down, up = np.linalg.norm(np.sort(found[:, 1:], axis=1) - found[:, :1], axis=0)
        return [
            Point(value=value, uplift=at, low=at - less, high=at + more)
            for value, at, less, more in zip(values, uplift, down, up, strict=True)
        ]

    drivers, told = [], set[str]()
    for name in shares.index:
        has_terms = any(arm.knows(each) for arm in arms for each in [name, *groups[name]])
        curve, levels, has_gap = _places(X[name]) if has_terms else ([], [], False)
        # "Never gave" is the gap of many columns, and is told once.
        gap = PHRASES[name].gap if name in PHRASES else name
        gaps = [None] if has_gap and gap not in told else []
        told |= {gap} if gaps else set()
        drivers.append(
            Driver(
                column=name,
                companions=groups[name],
                share=shares[name],
                curve=points(name, curve),
                levels=points(name, levels) + points(name, gaps),
            )
        )
    return drivers


def contributions(campaign: Campaign, X: pd.DataFrame) -> tuple[Scores, Floats]:
    """`campaign.score`, and what each column adds to it in money.

    A row adds up to the person's uplift, less that of the models' average person.
    """
    explained = [explain(policy, X) for policy in campaign.policies]
    scores, total = campaign.combine([each[:2] for each in explained]), np.zeros(X.shape)
    incomes = scores.income, scores.unmailed
    for (*_, parts), weight, income in zip(explained, _weights(campaign), incomes, strict=False):
        whole = log_ratio = parts.sum(axis=1)
        if line := campaign.correction:
            average = income * line.inverse.factors(income) * np.exp(-whole)
            log_ratio = np.log(income / (average * line.factors(average)))
            parts = (
                parts
                * np.divide(log_ratio, whole, np.ones(len(X)), where=abs(whole) > 1e-9)[:, None]
            )
        # The logarithmic mean of the two incomes turns parts of a ratio into parts of a gap.
        total += parts * (weight * income * exprel(-log_ratio))[:, None]
    return scores, total


def score_with_reasons(
    campaign: Campaign, X: pd.DataFrame, drivers: Sequence[Driver], currency: str
) -> pd.DataFrame:
    """The parts of `Scores`, and each person's strongest facts `for` a letter and `against`.

    None of it depends on the cost or the limits.
    """
    wordings = {each.name: Wording(each, currency) for each in campaign.columns}
    usual = {name: _median(seen) for name, seen in campaign.profile.items()}

    def of_block(block: pd.DataFrame) -> pd.DataFrame:
        scores, effects = contributions(campaign, block)
        for driver in drivers:
            _pool(effects, block, [driver.column, *driver.companions])
        _pool_equal_facts(effects, block)
        sides, least = {}, _LEAST_REASON * abs(effects).max(axis=1, keepdims=True)
        for side, signed in (("for", effects), ("against", -effects)):
            best = _largest(signed)
            counts = np.take_along_axis(signed, best, 1) > least
            facts = np.full(best.shape, "", dtype=object)
            for place in np.unique(best[counts]):
                name, cells = str(X.columns[place]), counts & (best == place)
                codes, values = block[name][cells.any(axis=1)].factorize(use_na_sentinel=False)
                said = [wordings[name].fact(each, usual.get(name)) for each in values]
                facts[cells] = np.array(said, dtype=object)[codes]
            sides[side] = ["; ".join(filter(None, row)) for row in facts.tolist()]
        return pd.DataFrame(sides | scores._asdict())

    size = rows_a_block(X.shape[1])
    blocks = [X.iloc[first : first + size] for first in range(0, len(X), size)]
    found = side_by_side(of_block, blocks, cells=size * X.shape[1] * _COPIES_OF_A_BLOCK)
    return pd.concat(found, ignore_index=True)


def _largest(effects: Floats) -> Ints:
    """The places of each row's few largest, in order. A sort would take far longer."""
    rest, places = effects.copy(), []
    for _ in range(min(_REASONS_A_SIDE, effects.shape[1])):
        places.append(rest.argmax(axis=1))
        rest[np.arange(len(rest)), places[-1]] = -np.inf
    return np.column_stack(places)


class _Arm:
    """A policy's additive curves, about a person who is typical of the `sample`."""

    def __init__(self, policy: MailingPolicy, weight: float, sample: pd.DataFrame) -> None:
        probability, gift = predict(policy, sample)
        self.log_odds, self.gift = logit(probability).mean(), weight * np.exp(np.log(gift).mean())
        self.weight = weight
        self.curves, self.sample = (policy.curves("probability"), policy.curves("gift")), sample

    def knows(self, name: str) -> bool:
        return any((each["column"] == name).any() for each in self.curves)

    def along(self, name: str, people: pd.DataFrame) -> Floats:
        """Three rows: the income of each of these people, and the ends of the band of `name`.

        They are typical in each column that the table lacks.
        """
        (response, gift), errors = np.zeros((2, len(people))), []
        for total, curves in zip((response, gift), self.curves, strict=True):
            for column in people:
                curve = curves[curves["column"] == column]
                effect, error = _effects(curve, people[column].tolist())
                held = self.sample[column].value_counts(dropna=False, normalize=True)
                total += effect - _effects(curve, list(held.index))[0] @ held
                errors += [error] if column == name else []
        response_error, gift_error = errors
        log_rate = log_expit(self.log_odds + response)
        error = np.hypot(-np.expm1(log_rate) * response_error, gift_error)
        return np.asarray(self.gift * np.exp(log_rate + gift + np.outer([0, -1, 1], error)))


def _weights(campaign: Campaign) -> list[float]:
    """Up to a constant, the uplift is the sum of each policy's income times its weight."""
    if not (unmailed := campaign.unmailed):
        return [1.0]
    return [1.0, -1.0] if unmailed.policy else [1 - unmailed.slope]


def _effects(curve: pd.DataFrame, values: list[Any]) -> tuple[Floats, Floats]:
    """One column's rows of `MailingPolicy.curves`, at these values, and the band's half-width."""
    effect, error = curve["effect"].to_numpy(), (curve["high"] - curve["effect"]).to_numpy()
    if any(isinstance(each, str) for each in values) or curve["category"].notna().any():
        terms = dict[str, list[int]]()
        for row, category in enumerate(curve["category"]):
            terms.setdefault(category, []).append(row)
        names = (
            {text, *(text[:end] + PREFIX_MARK for end in range(len(text) + 1))}
            for text in map(str, values)
        )
        rows = [sorted(row for name in own for row in terms.get(name, [])) for own in names]
        return (
            np.array([effect[each].sum() for each in rows]),
            np.array([np.linalg.norm(error[each]) for each in rows]),
        )
    at, knots = np.array(values, dtype=float), curve["number"].to_numpy()
    is_gap = np.isnan(knots)

    def read(heights: Floats) -> Floats:
        line = 0.0 if is_gap.all() else np.interp(at, knots[~is_gap], heights[~is_gap])
        return np.where(np.isnan(at), heights[is_gap].sum(), line)

    return read(effect), read(error)


def _alike(sample: pd.DataFrame, influence: "pd.Series[float]") -> dict[str, list[str]]:
    """From the most influential down, each column with the lesser ones that move with it."""
    ranks, groups = sample.select_dtypes("number").rank(), dict[str, list[str]]()
    ranks = ranks.loc[:, ranks.nunique() > 1]
    waiting = influence[influence > 0].sort_values(ascending=False, kind="stable").index.tolist()
    while waiting and len(groups) < _MOST_DRIVERS:
        name = waiting.pop(0)
        groups[name] = []
        if name in ranks:
            others = ranks[[each for each in waiting if each in ranks]]
            others = others.loc[:, others.isna().ne(ranks[name].isna(), axis=0).mean() < 0.05]
            with np.errstate(invalid="ignore"):
                groups[name] = list(others.columns[others.corrwith(ranks[name]).abs() >= _ALIKE])
        waiting = [each for each in waiting if each not in groups[name]]
    return groups


def _moving_with(
    sample: pd.DataFrame, name: str, companions: list[str], values: list[Any]
) -> pd.DataFrame:
    """A person for each value, with the same standing in each companion. A gap comes alone."""
    if values == [None]:
        history = next((list(each) for each in (OF_GIFTS, OF_LETTERS) if name in each), [])
        if history and (lacking := sample[name].isna()).any():
            return sample[lacking].filter(history)[:1]
        return pd.DataFrame(np.nan, [0], [name, *companions])
    people = {name: values}
    # Between a few anchors a companion moves evenly, since its own steps would make a curve ragged.
    anchors = [*values[: -1 : max(len(values) // 4, 1)], values[-1]]
    for each in companions:
        known = np.sort(sample[name].dropna())
        standing = sum(np.searchsorted(known, anchors, side) for side in ("left", "right"))
        shares = standing / (2 * len(known))
        is_with = sample[name].corr(sample[each], method="spearman") > 0
        alike = np.nanquantile(sample[each], shares if is_with else 1 - shares)
        people[each] = np.interp(values, anchors, alike).tolist()
    return pd.DataFrame(people)


def _places(column: "pd.Series[Any]") -> tuple[list[Any], list[Any], bool]:
    """Where to read a curve, the levels, and whether to show a gap.

    Ten people hold each value that is shown, or else lie beyond each end of the curve.
    """
    counts, has_gap = column.value_counts(), bool(column.isna().sum() >= FEWEST_PEOPLE)
    common = sorted(counts[counts >= FEWEST_PEOPLE].index[:_MOST_LEVELS])
    if column.dtype == "category":
        return [], common, has_gap
    known = np.sort(column.dropna())
    outer = max(len(known) // 20, FEWEST_PEOPLE)
    if len(counts) > _MOST_LEVELS and len(inner := np.unique(known[outer:-outer])) > 1:
        spread = np.linspace(inner[0], inner[-1], _CURVE_POINTS)
        return np.unique(spread.round() if (inner % 1 == 0).all() else spread).tolist(), [], has_gap
    return (common, [], has_gap) if len(common) > 2 else ([], common, has_gap)


def _pool(effects: Floats, X: pd.DataFrame, names: list[str], where: Bools | None = None) -> None:
    """Credit the first of these columns with the effects of them all."""
    rows = np.arange(len(X)) if where is None else np.flatnonzero(where)
    cells = np.ix_(rows, np.flatnonzero(X.columns.isin(names)))
    pooled = effects[cells].sum(axis=1)
    effects[cells] = 0
    effects[rows, list(X).index(names[0])] = pooled


def _pool_equal_facts(effects: Floats, X: pd.DataFrame) -> None:
    """That someone never gave, or not for a year, shows in several columns but is one fact."""
    groups = [(list(names), np.nan) for names in (OF_GIFTS, OF_LETTERS)]
    for zero in dict.fromkeys(each.zero for each in PHRASES.values() if each.zero):
        groups.insert(0, ([name for name in PHRASES if PHRASES[name].zero == zero], 0))
    for names, value in groups:
        if names[0] in X:
            _pool(effects, X, names, X[names[0]].isin([value]).to_numpy())


def _median(seen: Histogram) -> float | None:
    """The edge that half of the past rows reach."""
    if not seen.edges or not (counts := np.cumsum(seen.counts[:-1]))[-1]:
        return None
    return seen.edges[min(int(np.searchsorted(counts, counts[-1] / 2)), len(seen.edges) - 1)]
