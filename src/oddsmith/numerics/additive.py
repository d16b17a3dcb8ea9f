"""A generalised additive model whose smoothness the evidence chooses.

Every coefficient has a normal prior. A Newton step on the coefficients alternates with the
fixed-point update of the priors' variances (MacKay 1992; Wood and Fasiolo 2017), so nothing is
cross-validated, and a useless column's variances fall to 0.

At most `_MOST_TERMS` terms are solved together, and a score test picks them from a wider table. A
category of many levels is solved apart, where its Hessian is diagonal. So the cost is linear in
rows, in columns and in levels.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import numpy as np
from scipy.linalg import lapack

from oddsmith.arrays import Floats, Ints
from oddsmith.numerics.additive_terms import Kind, Layout, Term, lay_out, line_layout
from oddsmith.numerics.curves import sigmoid

Family = Literal["bernoulli", "gamma"]

_MOST_TERMS, _MOST_JOINT_LEVELS = 32, 64
# A wide table's terms enter a few at a time, so that each is judged given the earlier ones.
_ENTRIES, _ENTRY_STEPS = 8, 6
# Times the log of the columns, this is a score that the best of so many useless ones seldom gets.
_ENTRY_SCORE = 1.6
# Under `screen`, a first term needs more than that. Once one has helped, others are likely to.
_FIRST_BAR = 1.4
_FIRST_VARIANCE, _MOST_VARIANCE = 0.05, 100.0
_FEWEST_DEGREES = 0.02
_MOST_STEPS, _TOLERANCE = 40, 0.1
# The Gram matrix is the costly part. It is kept until the rows' curvatures have moved by this
# share, which changes a standard error by half as much.
_STALE = 0.02


@dataclass(frozen=True)
class AdditiveModel:
    """The log-odds, or the log of the mean, is the `intercept` plus the `terms` and any offset.

    A column that the evidence finds useless has no term.
    """

    intercept: float
    terms: list[Term]

    def predict(self, X: Floats) -> Floats:
        """On the scale of the link, without the offset."""
        start = np.full(len(X), self.intercept)
        return sum((term(X[:, term.column]) for term in self.terms), start)

    def contributions(self, X: Floats) -> Floats:
        """Each column's term, in the shape of X. With the intercept, a row sums to `predict`."""
        parts = np.zeros(X.shape, order="F")
        for term in self.terms:
            parts[:, term.column] = term(X[:, term.column])
        return parts


def fit_additive(
    X: Floats,
    y: Floats,
    kinds: Sequence[Kind],
    *,
    family: Family = "bernoulli",
    weights: Floats | None = None,
    offset: Floats | None = None,
    factors: Mapping[int, Floats] | None = None,
    people: Ints | None = None,
    cosines: int | None = None,
    intercept: bool = True,
    screen: bool = False,
    tolerance: float = _TOLERANCE,
) -> AdditiveModel:
    """Fit a term to each column of X. Nothing here checks its arguments.

    Parameters
    ----------
    X : array of shape (rows, columns)
        Finite numbers, with NaN for a gap. A category's levels are any numeric codes.
    y : array of shape (rows,)
        From 0 to 1 for "bernoulli", with a logit link. Above 0 for "gamma", with a log link.
    kinds : sequence of {"number", "category", "line"}
        What each column gets: a curve, a shrunken height for each level that at least ten people
        hold, or a shrunken slope.
    family : {"bernoulli", "gamma"}
    weights : array of shape (rows,), optional
        For "bernoulli", how many observations a row counts as. For "gamma", whose dispersion is
        estimated, only their proportions matter.
    offset : array of shape (rows,), optional
        A known part of each row's log-odds or log mean.
    factors : dict, optional
        For a number or a category, by its column: what multiplies its term in each row. The term is
        then a varying slope, and whoever predicts must multiply it too.
    people : array of int, optional
        Who each row is, from 0, where a person has several rows.
    cosines : int, optional
        How many a curve has beside its line. The default grows with the data.
    intercept : bool, default True
        It is not shrunk. For one that is, turn this off and add a "line" of ones.
    screen : bool, default False
        Whether no term enters until one passes a strict score test, even in a narrow table. That
        suits a correction, for which every column may be useless.
    tolerance : float, default 0.1
        The fit stops when a step moves it by less than this many squared standard errors in all.

    Returns
    -------
    AdditiveModel

    Examples
    --------
    >>> x = np.linspace(0, 3, 300)
    >>> model = fit_additive(x[:, None], np.exp(np.sin(x)), ["number"], family="gamma")
    >>> model.predict(np.array([[0.5], [1.5]])).round(1).tolist()
    [0.5, 1.0]
    """
    y = np.asarray(y, dtype=float)
    weights = np.ones(len(y)) if weights is None else weights
    if not (counted := weights > 0).all():
        X, y, weights = X[counted], y[counted], weights[counted]
        offset = None if offset is None else offset[counted]
        people = None if people is None else people[counted]
    cosines = default_cosines(y, family) if cosines is None else cosines
    layouts = lay_out(X, kinds, weights, people, cosines)
    for place, layout in enumerate(layouts):
        if factors and layout.column in factors:
            layouts[place] = replace(layout, factors=factors[layout.column][counted])
    return fit_layouts(
        layouts, y, family, weights, offset, intercept=intercept, screen=screen, tolerance=tolerance
    )


def default_cosines(y: Floats, family: Family) -> int:
    """Enough that the prior, and not their number, limits a curve."""
    events = len(y) if family == "gamma" else min(y.sum(), len(y) - y.sum())
    return max(4, int(np.rint(1.5 * events ** (1 / 3))))


def fit_layouts(
    layouts: Sequence[Layout],
    y: Floats,
    family: Family,
    weights: Floats,
    offset: Floats | None = None,
    *,
    intercept: bool = True,
    screen: bool = False,
    tolerance: float = _TOLERANCE,
) -> AdditiveModel:
    """`fit_additive` once the columns are laid out, which several fits of one table can share."""
    offset = np.zeros(len(y)) if offset is None else offset
    if len(rows := np.flatnonzero(weights)) < len(y):
        layouts = [each.take(rows) for each in layouts]
    fit = _Fit(y[rows], family, weights[rows], offset[rows], intercept)
    return fit.run(layouts, screen, tolerance)


def row_losses(family: Family, y: Floats, linear: Floats) -> Floats:
    """Each row's negative log-likelihood, at a dispersion of 1 and up to a constant."""
    if family == "gamma":
        with np.errstate(over="ignore"):  # an infinite loss just rules a step out
            return y * np.exp(-linear) + linear
    return np.maximum(linear, 0) + np.log1p(np.exp(-np.abs(linear))) - y * linear


class _Block:
    """A term while it is fitted."""

    def __init__(self, layout: Layout, variance: float = _FIRST_VARIANCE) -> None:
        self.layout = layout
        self.variances = np.full(len(layout.spectra), variance)
        self.coefficients = np.zeros(layout.spectra.shape[1])
        self.covariance = np.diag(self.prior) if not _is_apart(layout) else self.prior
        self.degrees = np.inf

    @property
    def prior(self) -> Floats:
        return self.variances @ self.layout.spectra

    def learn_variances(self) -> None:
        """Each variance is scaled by what the coefficients show, over what it led us to expect."""
        prior, spectra = self.prior, self.layout.spectra
        posterior = self.covariance if self.covariance.ndim == 1 else self.covariance.diagonal()
        degrees = (1 - posterior / prior).clip(1e-12)
        ratios = spectra @ (self.coefficients / prior) ** 2 / (spectra @ (degrees / prior))
        self.variances = (self.variances * ratios).clip(1e-9, _MOST_VARIANCE)
        self.degrees = float(degrees.sum())


class _Fit:
    """The state of one fit: the terms that are in it, and each row's `linear` predictor."""

    def __init__(
        self, y: Floats, family: Family, weights: Floats, offset: Floats, intercept: bool
    ) -> None:
        self.y, self.family, self.weights, self.dispersion = y, family, weights, 1.0
        self.start = self._start(offset) if intercept else 0.0
        self.linear = offset + self.start
        ones = line_layout(-1, np.ones(len(y)), weights)
        self.constant = [_Block(ones, _MOST_VARIANCE)] if ones and intercept else []
        self.blocks: list[_Block] = []
        self.gram, self.gram_curvatures = np.empty((0, 0)), np.zeros(len(y))

    def run(self, layouts: Sequence[Layout], screen: bool, tolerance: float) -> AdditiveModel:
        waiting = [each for each in layouts if not _is_apart(each)]
        waiting = waiting if screen or len(waiting) > _MOST_TERMS else []
        self.blocks = [_Block(each) for each in layouts if _is_apart(each) or not waiting]
        entered = True
        for step in range(_MOST_STEPS):
            self._learn_dispersion()
            entered = entered and step < _ENTRY_STEPS and self._admit(waiting, screen)
            before = self.linear
            self._step_jointly()
            for block in self.blocks:
                if _is_apart(block.layout):
                    self._step_apart(block)
                block.learn_variances()
            moved = self._derivatives()[1] @ (self.linear - before) ** 2
            self._drop_useless()
            if step > 2 and not entered and moved < tolerance:
                break
        blocks = sorted(self.blocks, key=lambda block: block.layout.column)
        terms = [block.layout.term(block.coefficients, block.covariance) for block in blocks]
        shift = sum(block.coefficients[0] for block in self.constant)
        return AdditiveModel(float(self.start + shift), terms)

    @property
    def joint(self) -> list[_Block]:
        return [*self.constant, *(each for each in self.blocks if not _is_apart(each.layout))]

    def _start(self, offset: Floats) -> float:
        if self.family == "gamma":
            return float(np.log(np.average(self.y / np.exp(offset), weights=self.weights)))
        seen, expected = (
            np.log((self.weights @ each + 0.5) / (self.weights @ (1 - each) + 0.5))
            for each in (self.y, sigmoid(offset))
        )
        return float(seen - expected)

    def _loss(self, linear: Floats) -> float:
        return float(self.weights @ row_losses(self.family, self.y, linear)) / self.dispersion

    def _derivatives(self) -> tuple[Floats, Floats]:
        """Each row's score, and its expected curvature."""
        if self.family == "gamma":
            curvatures = self.weights / self.dispersion
            return curvatures * (self.y * np.exp(-self.linear) - 1), curvatures
        mean = sigmoid(self.linear)
        return self.weights * (self.y - mean), self.weights * (mean * (1 - mean) + 1e-12)

    def _learn_dispersion(self) -> None:
        """Pearson's estimate, which stays right for gifts whose tail is longer than a gamma's."""
        if self.family == "gamma":
            used = 1 + sum(each.degrees for each in self.blocks if each.degrees < np.inf)
            squares = (self.weights * (self.y * np.exp(-self.linear) - 1)) ** 2
            free = max(1 - used / len(self.y), 0.1)
            floor = 1e-4 * self.weights.mean()
            self.dispersion = max(squares.sum() / self.weights.sum() / free, floor)

    def _admit(self, waiting: list[Layout], screen: bool) -> bool:
        """Move the terms that best explain the residuals from `waiting` into the fit."""
        if not waiting:
            return False
        derivatives = self._derivatives()
        scores = np.array([_score_test(each, *derivatives) for each in waiting])
        room = min(_ENTRIES, _MOST_TERMS + len(self.constant) - len(self.joint))
        bar = _ENTRY_SCORE * np.log(len(waiting) + len(self.blocks))
        if screen:
            bar *= 0 if self.joint else _FIRST_BAR
        best = [place for place in np.argsort(-scores)[:room] if scores[place] > bar]
        self.blocks += [_Block(waiting.pop(place)) for place in sorted(best, reverse=True)]
        return bool(best)

    def _step_jointly(self) -> None:
        if not (blocks := self.joint):
            return
        scores, curvatures = self._derivatives()
        prior = np.concatenate([block.prior for block in blocks])
        current = np.concatenate([block.coefficients for block in blocks])
        # The Gram matrix is kept without the dispersion, which changes at each step.
        curvatures = curvatures * self.dispersion
        drift = np.abs(curvatures - self.gram_curvatures).sum() / curvatures.sum()
        if len(self.gram) != len(prior) or drift > _STALE:
            self.gram = _gram([block.layout for block in blocks], curvatures)
            self.gram_curvatures = curvatures
        covariance = _posterior_covariance(self.gram / self.dispersion, prior)
        gradient = np.concatenate([block.layout.sums(scores) for block in blocks])
        step = covariance @ (gradient - current / prior)
        spans = list(zip(blocks, _spans([len(each.coefficients) for each in blocks]), strict=True))
        change = np.zeros(len(self.y))
        for block, span in spans:
            change += block.layout.at_rows(step[span])
        updated = self._advance(current, step, prior, change)
        for block, span in spans:
            block.coefficients, block.covariance = updated[span], covariance[span, span]

    def _step_apart(self, block: _Block) -> None:
        layout, prior, current = block.layout, block.prior, block.coefficients
        scores, curvatures = self._derivatives()
        gradient, curvature = layout.sums(scores), layout.sums(layout.times(curvatures))
        block.covariance = 1 / (curvature + 1 / prior)
        # One level far from the rest must not shorten the step of them all.
        step = (block.covariance * (gradient - current / prior)).clip(-2, 2)
        block.coefficients = self._advance(current, step, prior, layout.at_rows(step))

    def _advance(self, current: Floats, step: Floats, prior: Floats, change: Floats) -> Floats:
        """Halve the step until it gains. `change` is what all of it adds to each row."""

        def objective(length: float) -> float:
            penalty = ((current + length * step) ** 2 / prior).sum() / 2
            return self._loss(self.linear + length * change) + float(penalty)

        # At the optimum, rounding alone decides which is less.
        before = (start := objective(0)) + 1e-12 * abs(start)
        length = next((each for each in 0.5 ** np.arange(30) if objective(each) <= before), 0.0)
        self.linear = self.linear + length * change
        return current + length * step

    def _drop_useless(self) -> None:
        joint = self.joint
        is_kept = [block.degrees >= _FEWEST_DEGREES for block in joint]
        kept = np.repeat(np.array(is_kept, bool), [len(block.coefficients) for block in joint])
        self.gram = self.gram if kept.all() else self.gram[np.ix_(kept, kept)]
        for block in [each for each in self.blocks if each.degrees < _FEWEST_DEGREES]:
            self.linear = self.linear - block.layout.at_rows(block.coefficients)
            self.blocks.remove(block)


def _is_apart(layout: Layout) -> bool:
    return layout.size > _MOST_JOINT_LEVELS


def _spans(sizes: Sequence[int]) -> list[slice]:
    return [slice(*ends) for ends in pairwise(np.cumsum([0, *sizes]))]


def _gram(layouts: Sequence[Layout], curvatures: Floats) -> Floats:
    """The upper triangle of X'WX, from each pair of terms' table of nodes."""
    bases = [layout.dense_basis for layout in layouts]
    spans = _spans([basis.shape[1] for basis in bases])
    gram = np.zeros((spans[-1].stop, spans[-1].stop))
    for j, first in enumerate(layouts):
        starts, weighted = first.nodes.astype(np.intp) * _MOST_JOINT_LEVELS, first.times(curvatures)
        for k, second in enumerate(layouts[j:], j):
            cells = first.size * _MOST_JOINT_LEVELS
            table = np.bincount(starts + second.nodes, second.times(weighted), cells)
            table = table.reshape(first.size, -1)[:, : second.size]
            gram[spans[j], spans[k]] = bases[j].T @ table @ bases[k]
    return gram


def _posterior_covariance(gram: Floats, prior: Floats) -> Floats:
    """In units of the prior, the Hessian's eigenvalues are at least 1, however small a variance."""
    scales = np.outer(np.sqrt(prior), np.sqrt(prior))
    hessian = gram * scales
    np.fill_diagonal(hessian, hessian.diagonal() * (1 + 1e-12) + 1)
    factor, _ = lapack.dpotrf(hessian.T, lower=True, overwrite_a=True)
    inverse, _ = lapack.dpotri(factor, lower=True, overwrite_c=True)
    return np.asarray((inverse + np.tril(inverse, -1).T) * scales)


def _score_test(layout: Layout, scores: Floats, curvatures: Floats) -> float:
    """By how many standard deviations the evidence rises as a variance leaves 0."""
    basis, spectra = layout.dense_basis, layout.spectra
    information = basis.T * layout.node_sums(layout.times(curvatures)) @ basis
    excess = spectra @ (layout.sums(scores) ** 2 - information.diagonal())
    variance = 2 * np.vecdot(spectra @ information**2, spectra)
    return float((excess / np.sqrt(variance + 1e-300)).max())  # a slope's factors may all be 0
