"""Tests that compare methods over several data sets, by ranks."""

from typing import NamedTuple

import numpy as np
from scipy import stats

from oddsmith.arrays import Floats
from oddsmith.numerics.wilcoxon import pseudomedians


class SignedRank(NamedTuple):
    """The pseudomedian of some differences, its 95% interval, and the two-sided p-value."""

    estimate: float
    low: float
    high: float
    p: float


class Friedman(NamedTuple):
    """Mean ranks from 1 for the lowest, the test that all are alike, and Nemenyi's yardstick."""

    mean_ranks: Floats
    statistic: float
    p: float
    critical_difference: float


def signed_rank(differences: Floats) -> SignedRank:
    """Wilcoxon's test. With under six differences, the interval is their range."""
    estimate, low, high = (float(each[0]) for each in pseudomedians(differences[None, :]))
    p = float(stats.wilcoxon(differences).pvalue) if differences.any() else 1.0
    return SignedRank(estimate, low, high, p)


def friedman(losses: Floats) -> Friedman:
    """For a row a data set and a column a method, at a level of 0.05."""
    sets, methods = losses.shape
    statistic, p = stats.friedmanchisquare(*losses.T)
    quantile = stats.studentized_range.ppf(0.95, methods, np.inf) / np.sqrt(2)
    critical_difference = quantile * np.sqrt(methods * (methods + 1) / (6 * sets))
    mean_ranks = stats.rankdata(losses, axis=1).mean(axis=0)
    return Friedman(mean_ranks, float(statistic), float(p), float(critical_difference))
