"""The two things that a row's weight can mean, and how much evidence each kind holds.

A count says that the row stands for so many independent cases. A sampling weight says how much
of a population one case represents, so only its size beside the other weights matters.
"""

from typing import Literal

import numpy as np

from oddsmith import checks
from oddsmith.arrays import Bools, Floats, Ints
from oddsmith.asking import Answer, Question, Unsettled
from oddsmith.numerics.bins import assign_bands, quantile_cuts

WeightKind = Literal["sampling", "counts"]

_STRATA = 20
_FEWEST_SHARES, _LARGEST_MEAN_SHARE = 20, 0.1


def require_kind(kind: object) -> None:
    """Refuse anything but the two kinds."""
    checks.require_choice(kind, "weight_kind", ("sampling", "counts"))


def settle_kind(weights: Floats, name: str, weight_kind: WeightKind | None) -> WeightKind:
    """The kind given. Failing that, fractions are sampling weights, and whole numbers ask."""
    if weight_kind is not None:
        require_kind(weight_kind)
        return weight_kind
    if np.isin(weights, (0, 1)).all():
        return "counts"  # the kinds agree
    if (weights % 1).any():
        return "sampling"
    raise Unsettled(
        Question(
            f"{name} holds whole numbers, which sum to {weights.sum():,.0f} over "
            f"{len(weights):,} rows. What does a weight of {weights.max():,.0f} mean?",
            (
                Answer(
                    "One case that represents so many, as in a sample", "weight_kind", "sampling"
                ),
                Answer("So many cases that were each observed", "weight_kind", "counts"),
            ),
        )
    )


def score_strata(scores: Floats) -> Ints:
    """Narrow bands of the scores."""
    return assign_bands(scores, quantile_cuts(scores, np.arange(1, _STRATA) / _STRATA))


def outcome_ratio(strata: Ints, positive: Bools, weights: Floats, default: float = 1.0) -> float:
    """How many times heavier a positive row is than a negative one of the same stratum.

    It is not 1 where one outcome was undersampled. `default` stands unless the rows refute it.
    """
    sizes = np.bincount(strata)
    outcome, size = (
        each - np.bincount(strata, each)[strata] / sizes[strata]
        for each in (positive.astype(float), np.log(weights))
    )
    information, freedom = outcome @ outcome, len(strata) - np.count_nonzero(sizes) - 1
    if information < 0.5 or freedom < 5:
        return default
    slope = outcome @ size / information
    error = np.sqrt(((size - slope * outcome) ** 2).sum() / freedom / information)
    # With few rows of one outcome, a single odd weight would pass for a pattern.
    is_refuted = abs(slope - np.log(default)) > (4 + 20 / information) * error + 1e-9
    return float(np.exp(slope)) if is_refuted else default


def variance_weights(positive: Bools, weights: Floats, ratio: float) -> Floats:
    """What multiplies p (1 - p) in the variance of a sum under sampling weights.

    That is the row's weight, times the weight that it would have with the other outcome.
    """
    return weights**2 * np.where(positive, 1 / ratio, ratio)


def effective_counts(
    weights: Floats, scores: Floats | None = None, positive: Bools | None = None
) -> Floats:
    """Sampling weights, scaled to the counts that would hold as much evidence.

    They sum to Kish's effective size, corrected for an undersampled outcome if the rows are given.
    """
    weights, kept = weights / weights.max(), weights > 0
    if scores is None or positive is None:
        return weights * (weights.sum() / (weights @ weights))
    ratio = outcome_ratio(score_strata(scores[kept]), positive[kept], weights[kept])
    return weights * (weights.sum() / variance_weights(positive, weights, ratio).sum())


def as_counts(
    weights: Floats | None, scores: Floats | None = None, positive: Bools | None = None
) -> Floats | None:
    """An estimator's weights. As counts, shares would seem no evidence, so they are a sample's."""
    counted = np.empty(0) if weights is None else weights[weights > 0]
    if weights is None or len(counted) < _FEWEST_SHARES or counted.mean() >= _LARGEST_MEAN_SHARE:
        return weights
    return effective_counts(weights, scores, positive)
