"""Class shares among the nearest rows, by a distance over mixed attributes."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import entr

from oddsmith.arrays import Bools, Floats, Ints
from oddsmith.numerics.bins import assign_bins, equal_count_edges

_GAIN_BINS = 10
_BLOCK_DISTANCES = 2**17
# Distances that are equal on paper, such as 0.3 - 0.2 and 0.2 - 0.1, differ by rounding.
_TIE_WIDTH = 1e-9
# Further out than this many ranges, rounding would swamp the tie width.
_FARTHEST = 1e5
# Keeps an exact match from taking the whole vote.
_DISTANCE_OFFSET = 1e-3


class Distances:
    """The weighted root mean square of the attributes' differences from each reference row.

    Numbers differ by their gap over the reference rows' range, and categories by 0 or 1. A missing
    value is as far away as it could be. Attributes of weight 0, and those in which no two reference
    rows differ, are left out.
    """

    def __init__(self, reference: Floats, categorical: Bools, weights: Floats) -> None:
        # Halves keep the range of extreme values from overflowing.
        self._low = np.fmin.reduce(reference) / 2
        self._span = np.fmax.reduce(reference) / 2 - self._low
        gaps = np.isnan(reference)
        used = (weights > 0) & ((self._span > 0) | (gaps.any(axis=0) & ~gaps.all(axis=0)))
        self._span[~(self._span > 0)] = 1
        self._weights = weights / (weights[used].sum() or 1)
        self._numeric, self._categorical = used & ~categorical, used & categorical
        self._numbers = self._scaled(reference)
        self._has_gaps = gaps[:, self._numeric].any(axis=0)
        self._codes = np.ascontiguousarray(reference[:, self._categorical])

    def squared(self, queries: Floats) -> Floats:
        """A row for each query and a column for each reference row."""
        numbers, weights = self._scaled(queries), self._weights[self._numeric]
        has_gaps = self._has_gaps | np.isnan(numbers).any(axis=0)
        full = ~has_gaps if has_gaps.any() else slice(None)
        total = cdist(numbers[:, full], self._numbers[:, full], "sqeuclidean", w=weights[full])
        for column in np.flatnonzero(has_gaps):
            gaps = _gaps(numbers[:, column, None], self._numbers[:, column])
            total += weights[column] * gaps**2
        if self._categorical.any():
            codes, weights = queries[:, self._categorical], self._weights[self._categorical]
            total += weights.sum() * cdist(codes, self._codes, "hamming", w=weights)
        return total

    def _scaled(self, rows: Floats) -> Floats:
        columns = self._numeric
        with np.errstate(over="ignore"):
            scaled = (rows[:, columns] / 2 - self._low[columns]) / self._span[columns]
        return np.ascontiguousarray(scaled.clip(-_FARTHEST, _FARTHEST))


def _gaps(left: Floats, right: Floats) -> Floats:
    """The gap between values scaled to [0, 1]; where one is missing, the widest it could be."""
    gaps = np.abs(left - right)
    farthest = np.fmin(_to_far_end(left), _to_far_end(right))
    return np.where(np.isnan(gaps), np.nan_to_num(farthest, nan=1.0), gaps)


def _to_far_end(values: Floats) -> Floats:
    return np.maximum(values, 1 - values)


@dataclass(frozen=True, eq=False)
class Voters:
    """The reference rows' classes and weights. A row of weight 2 is two neighbours."""

    codes: Ints
    weights: Floats
    classes: int


def neighbour_shares(
    queries: Floats, distances: Distances, voters: Voters, neighbours: int, *, by_distance: bool
) -> Floats:
    """The share of each class among each query's nearest rows, a block of queries at a time."""
    # However light the nearest rows are, this many of them fill the neighbourhood.
    lightest_first = np.cumsum(np.sort(voters.weights))
    enough = min(int(np.searchsorted(lightest_first, neighbours)) + 1, len(lightest_first))
    block = max(1, _BLOCK_DISTANCES // len(lightest_first))
    votes = np.empty((len(queries), voters.classes))
    for first in range(0, len(queries), block):
        squared = distances.squared(queries[first : first + block])
        radius = _radius(squared, voters.weights, neighbours, enough)
        votes[first : first + block] = _votes(squared, radius, voters, neighbours, by_distance)
    return votes / votes.sum(axis=1, keepdims=True)


def _radius(squared: Floats, weights: Floats, neighbours: int, enough: int) -> Floats:
    """The least distance from each query that takes in a weight of `neighbours`."""
    nearest = np.argpartition(squared, enough - 1, axis=1)[:, :enough]
    order = np.argsort(np.take_along_axis(squared, nearest, axis=1), axis=1)
    nearest = np.take_along_axis(nearest, order, axis=1)
    last = (np.cumsum(weights[nearest[:, :-1]], axis=1) < neighbours).sum(axis=1)
    queries = np.arange(len(squared))
    return np.sqrt(squared[queries, nearest[queries, last]])


def _votes(
    squared: Floats, radius: Floats, voters: Voters, neighbours: int, by_distance: bool
) -> Floats:
    """Rows tied at the radius share the places that are left, in proportion to their weight."""
    query, row = np.nonzero(squared <= (radius[:, None] + _TIE_WIDTH) ** 2)
    distance, weight = np.sqrt(squared[query, row]), voters.weights[row]
    tied = distance >= radius[query] - _TIE_WIDTH
    places_left = np.maximum(neighbours - np.bincount(query, weight * ~tied), 0)
    admitted = places_left / np.bincount(query, weight * tied)
    weight = np.where(tied, weight * admitted[query], weight)
    if by_distance:
        weight /= distance + _DISTANCE_OFFSET
    cells = query * voters.classes + voters.codes[row]
    votes = np.bincount(cells, weight, len(radius) * voters.classes)
    return votes.astype(np.float64).reshape(len(radius), -1)


def gain_ratio(values: Floats, is_categorical: bool, classes: Ints, weights: Floats) -> float:
    """The share of a column's entropy that is information about the class, from 0 to 1."""
    known = ~np.isnan(values)
    distinct, levels = np.unique(values[known], return_inverse=True)
    if not is_categorical:
        weight = np.bincount(levels, weights[known]).astype(np.float64)
        levels = assign_bins(values[known], equal_count_edges(distinct, weight, _GAIN_BINS))
    joint = np.zeros((levels.max(initial=0) + 2, classes.max() + 1))
    np.add.at(joint, (levels, classes[known]), weights[known])
    np.add.at(joint[-1], classes[~known], weights[~known])
    joint /= joint.sum()
    own_entropy = entr(joint.sum(axis=1)).sum()
    gain = own_entropy + entr(joint.sum(axis=0)).sum() - entr(joint).sum()
    return float(gain / own_entropy) if gain > 1e-12 else 0.0
