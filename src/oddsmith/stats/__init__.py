"""Confidence intervals, and the resampling behind them."""

from oddsmith.stats.bootstrap import bootstrap_counts, bootstrap_sums
from oddsmith.stats.intervals import Interval, percentile_interval, wilson_interval

__all__ = [
    "Interval",
    "bootstrap_counts",
    "bootstrap_sums",
    "percentile_interval",
    "wilson_interval",
]
