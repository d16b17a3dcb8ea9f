"""How each measure's time grows with the rows, on synthetic data, beside one sort of them.

python benchmarks/measures.py [ROWS ...]
"""

import argparse
from functools import partial
from timeit import repeat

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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="*", default=[10_000, 100_000, 1_000_000])
    sizes = parser.parse_args().rows
    print("| Seconds, best of 3 |", *(f"{rows:,} rows |" for rows in sizes))
    print("|---|" + "--:|" * len(sizes))
    for by_size in zip(*map(calls, sizes), strict=True):
        seconds = (min(repeat(call, number=1, repeat=3)) for call in by_size)
        print(f"| {by_size[0].func.__name__} |", *(f"{value:.3g} |" for value in seconds))


if __name__ == "__main__":
    main()
