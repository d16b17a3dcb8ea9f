"""Measures of probabilities, of rankings and of the money they make.

Outcomes come first and predictions second. `sample_weight` counts rows: 0 drops a row and a whole
number repeats it. Labels are 0 and 1, -1 and 1, or booleans; any other pair needs `pos_label`.
"""

from oddsmith.metrics.binned import reliability_table
from oddsmith.metrics.money import profit, profit_curve
from oddsmith.metrics.ranking import auc, gain, lift
from oddsmith.metrics.scoring import brier, f1, log_loss

__all__ = [
    "auc",
    "brier",
    "f1",
    "gain",
    "lift",
    "log_loss",
    "profit",
    "profit_curve",
    "reliability_table",
]
