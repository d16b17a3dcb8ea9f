"""Measures of probabilities, of rankings and of the money they make.

Outcomes come first and predictions second. `sample_weight` counts rows: 0 drops a row and a whole
number repeats it. Labels are 0 and 1, -1 and 1, or booleans; any other pair needs `pos_label`.
"""

from oddsmith.metrics.audit import miscalibration_loss, profit_promise
from oddsmith.metrics.binned import ece, hosmer_lemeshow, mce, reliability_table
from oddsmith.metrics.decomposition import brier_decomposition, cal_loss, corp_decomposition
from oddsmith.metrics.isotonic import corp_table
from oddsmith.metrics.money import profit, profit_curve
from oddsmith.metrics.ranking import auc, gain, lift
from oddsmith.metrics.scoring import brier, f1, log_loss
from oddsmith.metrics.windows import cal, cal_bin

__all__ = [
    "auc",
    "brier",
    "brier_decomposition",
    "cal",
    "cal_bin",
    "cal_loss",
    "corp_decomposition",
    "corp_table",
    "ece",
    "f1",
    "gain",
    "hosmer_lemeshow",
    "lift",
    "log_loss",
    "mce",
    "miscalibration_loss",
    "profit",
    "profit_curve",
    "profit_promise",
    "reliability_table",
]
