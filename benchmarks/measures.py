"""A call of each measure on synthetic rows, after one bare sort of them."""

from functools import partial

import numpy as np
from scipy.special import expit

from oddsmith import metrics

OF_PROBABILITIES = (
    metrics.auc,
    metrics.brier,
    metrics.brier_decomposition,
    metrics.cal,
    metrics.cal_bin,
    metrics.cal_loss,
    metrics.corp_decomposition,
    metrics.corp_table,
    metrics.ece,
    metrics.hosmer_lemeshow,
    metrics.log_loss,
    metrics.mce,
    metrics.reliability_table,
)


def calls(rows):
    generator = np.random.default_rng(0)
    p = expit(generator.normal(-3, 0.5, rows))
    y, amount = generator.random(rows) < p, generator.lognormal(2.5, 0.5, rows)
    gift = y * amount
    return [
        partial(np.argsort, p),
        *(partial(measure, y, p) for measure in OF_PROBABILITIES),
        partial(metrics.f1, y, p > 0.05),
        partial(metrics.lift, y, p, 0.1),
        partial(metrics.profit_curve, gift, p * amount, 0.68),
        partial(metrics.profit_promise, gift, p, amount, 0.68),
        partial(metrics.miscalibration_loss, gift, p, amount, 0.68),
    ]
