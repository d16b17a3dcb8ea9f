"""The terms of an additive model: how a column is laid out for fitting, and what is kept of it.

While it is fitted, every term is a table with a height for each node, and each row sits at one
node. That is what makes the cost of a row independent of how flexible the term is.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import starmap
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from oddsmith.arrays import Floats, Ints
from oddsmith.numerics.bins import assign_bins

Kind = Literal["number", "category", "line"]

# A category that fewer people hold says little, and could identify them.
FEWEST_PEOPLE = 10
_BINS = 48


@dataclass(frozen=True)
class Curve:
    """A broken line that is flat beyond its `knots`, and averages 0 over the training rows.

    `heights` and their standard `errors` have one entry more than `knots`: the last is for a gap.
    """

    column: int
    knots: Floats
    heights: Floats
    errors: Floats

    def __call__(self, values: Floats) -> Floats:
        on_line = np.interp(values, self.knots, self.heights[:-1])
        return np.where(np.isnan(values), self.heights[-1], on_line)


@dataclass(frozen=True)
class Levels:
    """A height for each of the rising `codes` of a category. Any other code, and a gap, get 0."""

    column: int
    codes: Floats
    heights: Floats
    errors: Floats

    def __call__(self, values: Floats) -> Floats:
        return np.append(self.heights, 0)[_place_among(self.codes, values)]


@dataclass(frozen=True)
class Line:
    """A multiple of the column. A gap gets 0."""

    column: int
    slope: float
    error: float

    def __call__(self, values: Floats) -> Floats:
        return self.slope * np.nan_to_num(values)


Term = Curve | Levels | Line


@dataclass(frozen=True)
class Layout:
    """Row i adds `(basis @ coefficients)[nodes[i]]`, times `factors[i]` if the term is a line.

    A category's `basis` is None, since each level has a coefficient of its own. The last node is
    for gaps and unknown levels. The coefficients are independent normals. Their prior variances are
    a sum of the rows of `spectra`, each times a variance that the evidence chooses.
    """

    column: int
    kind: Kind
    values: Floats
    nodes: NDArray[np.unsignedinteger]
    basis: Floats | None
    spectra: Floats
    factors: Floats | None = None

    @property
    def size(self) -> int:
        return len(self.values) + 1

    @property
    def dense_basis(self) -> Floats:
        return np.eye(self.size, self.size - 1) if self.basis is None else self.basis

    def take(self, rows: Ints) -> Self:
        factors = None if self.factors is None else self.factors[rows]
        return replace(self, nodes=self.nodes[rows], factors=factors)

    def straightened(self) -> Self:
        """Without its cosines, which are the coefficients that have two variances."""
        if self.basis is None:
            return self
        kept = np.count_nonzero(self.spectra, axis=0) == 1
        spectra = self.spectra[:, kept]
        return replace(self, basis=self.basis[:, kept], spectra=spectra[spectra.any(axis=1)])

    def heights(self, coefficients: Floats) -> Floats:
        return np.append(coefficients, 0) if self.basis is None else self.basis @ coefficients

    def times(self, per_row: Floats) -> Floats:
        return per_row if self.factors is None else per_row * self.factors

    def at_rows(self, coefficients: Floats) -> Floats:
        return self.times(self.heights(coefficients).take(self.nodes))

    def node_sums(self, per_row: Floats) -> Floats:
        return np.asarray(np.bincount(self.nodes, self.times(per_row), self.size), dtype=float)

    def sums(self, per_row: Floats) -> Floats:
        """The transposed design matrix, times a vector."""
        sums = self.node_sums(per_row)
        return sums[:-1] if self.basis is None else sums @ self.basis

    def term(self, coefficients: Floats, covariance: Floats) -> Term:
        """What is kept of a fit. A category's `covariance` may be just its diagonal."""
        if self.basis is None:
            variances = covariance if covariance.ndim == 1 else covariance.diagonal()
            return Levels(self.column, self.values, coefficients.copy(), np.sqrt(variances))
        heights = self.heights(coefficients)
        errors = np.sqrt(np.vecdot(self.basis @ covariance, self.basis).clip(0))
        if self.kind == "line":
            return Line(self.column, float(heights[0]), float(errors[0]))
        return Curve(self.column, self.values, heights, errors)


def lay_out(
    X: Floats, kinds: Sequence[Kind], weights: Floats, people: Ints | None, cosines: int
) -> list[Layout]:
    """The columns that hold anything to learn from. No outcome has a say in this."""

    def layout(column: int, kind: Kind) -> Layout | None:
        values = np.ascontiguousarray(X[:, column])
        if kind == "line":
            return line_layout(column, np.nan_to_num(values), weights)
        if kind == "category":
            return _category_layout(column, values, people)
        return _number_layout(column, values, weights, cosines)

    return list(filter(None, starmap(layout, enumerate(kinds))))


def line_layout(column: int, values: Floats, weights: Floats) -> Layout | None:
    """The basis scales the column, so that one starting variance suits any unit."""
    if not (size := np.sqrt(np.average(values**2, weights=weights))):
        return None
    nodes, basis = np.zeros(len(values), np.uint8), np.array([[1 / size]])
    return Layout(column, "line", np.empty(0), nodes, basis, np.ones((1, 1)), values)


def count_people(codes: Ints, people: Ints | None, levels: int) -> Ints:
    """How many people hold each code from 0 to `levels`. Without `people`, each row is one."""
    if people is not None and len(codes):
        codes = np.unique(people.astype(np.int64) * levels + codes) % levels
    return np.bincount(codes, minlength=levels)


def _category_layout(column: int, values: Floats, people: Ints | None) -> Layout | None:
    known = ~np.isnan(values)
    codes, found = np.unique(values[known], return_inverse=True)
    holders = count_people(found, None if people is None else people[known], len(codes))
    if not len(codes := codes[holders >= FEWEST_PEOPLE]):
        return None
    nodes = _place_among(codes, values).astype(np.min_scalar_type(len(codes)))
    return Layout(column, "category", codes, nodes, None, np.ones((1, len(codes))))


def _place_among(codes: Floats, values: Floats) -> Ints:
    places = np.searchsorted(codes, values)
    return np.where(np.append(codes, np.nan)[places] == values, places, len(codes))


def _number_layout(column: int, values: Floats, weights: Floats, cosines: int) -> Layout | None:
    """A line, cosines that make a smooth and a rough wiggle, and a step for gaps."""
    known = ~np.isnan(values)
    distinct, counts = np.unique(values[known], return_counts=True)
    if len(distinct) + (not known.all()) < 2:
        return None
    tamed = _tame(distinct, counts)
    starts = _bin_starts(tamed, counts)
    sizes = np.add.reduceat(counts, starts)
    # Rounding must not carry a mean out of its bin.
    knots = (np.add.reduceat(distinct * counts, starts) / sizes).clip(
        distinct[starts], distinct[np.append(starts[1:], len(distinct)) - 1]
    )
    nodes = assign_bins(values, np.append(distinct[starts[1:]], np.inf))
    shares = np.bincount(nodes, weights, len(knots) + 1) / weights.sum()

    frequencies = np.arange(1.0, min(cosines, len(knots) - 1) + 1 if len(knots) > 2 else 0)
    ranks = (np.arange(len(knots)) + 0.5) / len(knots)
    line = np.add.reduceat(tamed * counts, starts) / sizes
    shapes = np.column_stack([line, np.cos(np.pi * np.outer(ranks, frequencies))])
    on_line = shares[:-1] / shares[:-1].sum()
    shapes -= on_line @ shapes
    shapes[:, 0] /= np.sqrt(on_line @ shapes[:, 0] ** 2) or 1

    basis = np.zeros((len(knots) + 1, len(frequencies) + 2))
    basis[:-1, :-1] = shapes
    basis[:, -1] = (np.arange(len(basis)) == len(knots)) - shares[-1]
    spectra = np.zeros((4, basis.shape[1]))
    spectra[0, 0], spectra[3, -1] = len(knots) > 1, shares[-1] > 0
    spectra[1:3, 1:-1] = frequencies**-3, frequencies**-1 / 10
    used = spectra.any(axis=0)
    spectra = spectra[spectra.any(axis=1)][:, used]
    return Layout(column, "number", knots, nodes.astype(np.uint8), basis[:, used], spectra)


def _tame(distinct: Floats, counts: Ints) -> Floats:
    """The scale on which a line is tried: logarithms for amounts, whose long tail is to the right.

    Values far beyond nearly all the others are drawn in, so that they have no leverage.
    """
    shares = np.cumsum(counts) / counts.sum()
    low, middle, high = distinct[np.searchsorted(shares, [0.02, 0.5, 0.98])]
    if low >= 0 and high - middle > 2 * (middle - low):
        above = distinct > 0
        small = distinct[above][np.searchsorted(counts[above].cumsum(), counts[above].sum() / 50)]
        distinct, low, high = (np.arcsinh(2 * each / small) for each in (distinct, low, high))
    return distinct.clip(2 * low - high, 2 * high - low) if high > low else distinct


def _bin_starts(tamed: Floats, counts: Ints) -> Ints:
    """Bins are even in a mix of rank and value, so that neither a crowd nor a tail is coarse."""
    if len(tamed) <= _BINS:
        return np.arange(len(tamed))
    # A common value, such as 0, counts for little more than one bin.
    counts = np.minimum(counts, (counts.sum() - counts.max()) // 16 + 1)
    ranks = (np.cumsum(counts) - counts / 2) / counts.sum()
    places = 0.7 * ranks + 0.3 * (tamed - tamed[0]) / (tamed[-1] - tamed[0])
    return np.unique((places * _BINS).astype(np.intp), return_index=True)[1]
