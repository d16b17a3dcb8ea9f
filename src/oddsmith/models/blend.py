"""The default model of response and of gift: an additive model blended with boosted trees.

Weak signals want the additive model and interactions want the trees, so held-out rows set their
shares. The same folds find where the trees stop, and their trees are averaged, with no refit.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from oddsmith.arrays import Bools, Floats, Ints
from oddsmith.data.splits import stratified_folds
from oddsmith.errors import InputError
from oddsmith.models.additive import OnCodes
from oddsmith.models.base import Classifier, GiftModel, both_classes
from oddsmith.models.boosting import boost_folds, follow_paths, sum_of_trees
from oddsmith.numerics.additive import (
    AdditiveModel,
    Family,
    default_cosines,
    fit_layouts,
    row_losses,
)
from oddsmith.numerics.additive_terms import lay_out
from oddsmith.numerics.curves import sigmoid

FOLDS = 3
# Rows are predicted so many cells at a time, in bounded memory.
CELLS_A_BLOCK = 2**22
# Trees overfit a category of more levels, so they start from its additive term instead.
_MOST_TREE_LEVELS = 63
_SHARE_STEPS = 10


@dataclass(frozen=True)
class Blend:
    """On the scale of the link, the sum of the `parts`, each times its share.

    The first part is the additive model. The last is where the trees start: the mean of the sets
    of `trees`, which are the lines of LightGBM's text format, is added to it.
    """

    parts: list[AdditiveModel]
    shares: Floats
    trees: list[list[str]]

    def predict(self, X: Floats) -> Floats:
        return self._blended(X, [sum_of_trees(lines, X) for lines in self.trees])

    def explain(self, X: Floats) -> tuple[Floats, Floats]:
        """`predict`, and contributions in the shape of X that add up to it, less a constant."""
        total = np.zeros(X.shape, order="F")
        for share, part in zip(self.shares, self.parts, strict=True):
            for term in part.terms:
                total[:, term.column] += share * term(X[:, term.column])
        if not self.trees:
            return self.predict(X), total
        sums, columns, credits = follow_paths(self.trees, X)
        total[:, columns] += self.shares[-1] / len(self.trees) * credits
        return self._blended(X, sums), total

    def _blended(self, X: Floats, sums_of_trees: Iterable[Floats]) -> Floats:
        members = np.array([part.predict(X) for part in self.parts])
        for each in sums_of_trees:
            members[-1] += each / len(self.trees)
        return (self.shares[:, None] * members).sum(axis=0)


class _Blended(OnCodes):
    """`fit` also takes each row's fold, as `fold_of`."""

    def __init__(self, categorical: Sequence[int] = (), random_state: int = 0) -> None:
        self.categorical = categorical
        self.random_state = random_state

    def held_out(self, X: Floats, fold_of: Ints, was_fitted: Bools) -> Floats:
        """On the scale of the link, each row's prediction from the fit that left its fold out.

        The rows that `was_fitted` marks are those that had any weight in `fit`, in their order.
        """
        linear = np.empty(len(X))
        linear[was_fitted] = self._out_of_fold
        for fold in np.unique(fold_of[~was_fitted]):
            others = np.flatnonzero(~was_fitted & (fold_of == fold))
            for rows in np.array_split(others, len(others) * X.shape[1] // CELLS_A_BLOCK + 1):
                linear[rows] = self._without.get(fold, self.blend_).predict(X[rows])
        return linear

    def _fit(
        self,
        X: Floats,
        y: Any,
        weights: Floats | None,
        people: Ints | None = None,
        fold_of: Ints | None = None,
    ) -> None:
        y, family = np.asarray(y, dtype=float), self._family
        if weights is not None and not (counted := weights > 0).all():
            X, y, weights = X[counted], y[counted], weights[counted]
            people, fold_of = (
                None if each is None else each[counted] for each in (people, fold_of)
            )
        # Each fold's own blend. With no trailing underscore, nothing about the folds is saved.
        self._without: dict[int, Blend] = {}
        if family == "gamma" and y.min() == y.max():
            self.blend_ = Blend([AdditiveModel(float(np.log(y[0])), [])], np.ones(1), [])
            self._out_of_fold = np.log(y)
            return
        if fold_of is None:
            fold_of = stratified_folds(y > y.mean(), FOLDS, self.random_state, people)
        if len(np.unique(fold_of)) < 2:
            raise InputError(f"{type(self).__name__} has too few people to make folds. Give more.")
        self._fit_folds(X, y, _as_counts(y, weights, family), people, fold_of)

    def _fit_folds(
        self, X: Floats, y: Floats, weights: Floats, people: Ints | None, fold_of: Ints
    ) -> None:
        family, folds = self._family, np.unique(fold_of)
        designs = [lay_out(X, self._kinds(X), weights, people, default_cosines(y, family))]
        if family == "gamma":
            # Gifts are few, and often a plain power of earlier ones, so lines are blended in too.
            designs.append([each.straightened() for each in designs[0]])
        crowded = [each for each in self.categorical if (X[:, each] >= _MOST_TREE_LEVELS).any()]

        def fit_parts(counts: Floats) -> list[AdditiveModel]:
            parts = [fit_layouts(layouts, y, family, counts) for layouts in designs]
            start = AdditiveModel(0.0, [each for each in parts[0].terms if each.column in crowded])
            level = fit_layouts([], y, family, counts, start.predict(X))
            return [*parts, replace(start, intercept=level.intercept)]

        parts = [fit_parts(weights * (fold_of != fold)) for fold in folds]
        trees, of_trees = boost_folds(
            X,
            y,
            weights,
            family=family,
            held_out=[fold_of == fold for fold in folds],
            starts=[each[-1].predict(X) for each in parts],
            categorical=[each for each in self.categorical if each not in crowded],
            ignored=crowded,
            seed=self.random_state,
        )
        own = np.searchsorted(folds, fold_of), np.arange(len(y))
        of_parts = [
            np.array([model.predict(X) for model in part])[own]
            for part in list(zip(*parts, strict=True))[:-1]
        ]
        shares = _shares(members := np.array([*of_parts, of_trees]), y, weights, family)
        self._out_of_fold = shares @ members
        self.blend_ = Blend(fit_parts(weights), shares, trees)
        for fold, additive, lines in zip(folds, parts, trees, strict=True):
            self._without[fold] = Blend(additive, shares, [lines])


class BoostedAdditive(_Blended, Classifier):
    """The blend for the response. Only the proportions of the weights matter."""

    _family = "bernoulli"

    def predict_proba(self, X: ArrayLike) -> Floats:
        matrix = self._matrix(X)
        return both_classes(sigmoid(self.blend_.predict(matrix)))


class BoostedAdditiveGamma(_Blended, GiftModel):
    """The blend for the gift."""

    _family, needs_positive_gifts = "gamma", True

    def _predict(self, inputs: Floats) -> Floats:
        return np.exp(self.blend_.predict(inputs))


def _as_counts(y: Floats, weights: Floats | None, family: Family) -> Floats:
    """Weights on the scale at which the rows' information is what their spread shows.

    Where a few non-donors stand for many, a donor still counts as about one observation.
    """
    if weights is None:
        return np.ones(len(y))
    squares = (y - np.average(y, weights=weights)) ** 2 if family == "bernoulli" else y > 0
    return np.asarray(weights * (weights @ squares) / (weights**2 @ squares))


def _shares(members: Floats, y: Floats, weights: Floats, family: Family) -> Floats:
    """The posterior mean of the members' shares, which is steadier than the best shares."""
    steps = product(range(_SHARE_STEPS + 1), repeat=len(members))
    grid = np.array([each for each in steps if sum(each) == _SHARE_STEPS]) / _SHARE_STEPS
    losses = np.array([weights @ row_losses(family, y, each @ members) for each in grid])
    if family == "gamma":
        ratios = y / np.exp(grid[losses.argmin()] @ members)
        losses /= np.average((ratios - 1) ** 2, weights=weights) + 1e-12
    return np.asarray(np.average(grid, axis=0, weights=np.exp(losses.min() - losses)))
