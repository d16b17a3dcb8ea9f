"""Fit plus predict on synthetic scores: beside other libraries, and as the rows grow.

python benchmarks/calibrators.py [--rows N] [--venn-abers-rows N] [--growth N N] [--repeats N]
"""

import argparse
from functools import partial
from math import log
from statistics import median
from time import perf_counter

import measures
import numpy as np
import venn_abers
from scipy.special import expit
from sklearn.calibration import _SigmoidCalibration
from sklearn.isotonic import IsotonicRegression

from oddsmith.calibrators import CALIBRATORS, make_calibrator


def draw(rows):
    """Calibration margins, their labels, and as many new margins."""
    generator = np.random.default_rng(0)
    scores, new = generator.normal(size=(2, rows))
    return scores, (generator.random(rows) < expit(2 * scores - 1)).astype(int), new


def fit_and_predict(model, scores, y, new):
    return model.fit(scores, y).predict(new)


def ours(name, *data):
    return partial(fit_and_predict, make_calibrator(name, input="margin"), *data)


def contests(rows, venn_abers_rows):
    """The method, the peer, the rows, and a call for each side."""
    data = draw(rows)
    for name, peer in (
        ("platt", _SigmoidCalibration()),
        ("isotonic", IsotonicRegression(out_of_bounds="clip")),
    ):
        yield name, "scikit-learn", rows, ours(name, *data), partial(fit_and_predict, peer, *data)

    scores, y, new = draw(venn_abers_rows)
    known, unknown = (np.column_stack((expit(-side), expit(side))) for side in (scores, new))
    yield (
        "venn_abers",
        "venn-abers",
        venn_abers_rows,
        ours("venn_abers", known[:, 1].copy(), y, unknown[:, 1].copy()),
        lambda: venn_abers.VennAbers().fit(known, y).predict_proba(unknown)[0][:, 1],
    )


def take_turns(calls, repeats):
    """Each call's median seconds and last result. Turns spread any drift over all of them."""
    seconds, results = [[] for _ in calls], [None] * len(calls)
    for _ in range(repeats):
        for number, call in enumerate(calls):
            start = perf_counter()
            results[number] = call()
            seconds[number].append(perf_counter() - start)
    return [median(times) for times in seconds], results


def print_peers(rows, venn_abers_rows, repeats):
    print("| Method | Peer | Rows | Oddsmith, s | Peer, s | Speed-up | Largest difference |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for name, peer, size, *calls in contests(rows, venn_abers_rows):
        (own, other), (p, q) = take_turns(calls, repeats)
        print(
            f"| {name} | {peer} | {size:,} | {own:.3g} | {other:.3g} | {other / own:.1f}x "
            f"| {np.abs(p - q).max():.0e} |",
            flush=True,
        )


def print_growth(small, large, repeats):
    samples = [draw(small), draw(large)]
    pairs = {name: [ours(name, *data) for data in samples] for name in CALIBRATORS}
    for calls in zip(measures.calls(small), measures.calls(large), strict=True):
        pairs[calls[0].func.__name__] = calls
    print(f"n log n grows {large * log(large) / (small * log(small)):.1f}x between these sizes.\n")
    print(f"| Calibrator or measure | {small:,} rows, s | {large:,} rows, s | Growth |")
    print("|---|--:|--:|--:|")
    for name, calls in pairs.items():
        (before, after), _ = take_turns(calls, repeats)
        print(f"| {name} | {before:.3g} | {after:.3g} | {after / before:.1f}x |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000, help="for Platt and isotonic")
    parser.add_argument("--venn-abers-rows", type=int, default=1_000_000)
    parser.add_argument("--growth", type=int, nargs=2, default=[100_000, 1_000_000], metavar="N")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", choices=["peers", "growth"], help="print one of the two tables")
    options = parser.parse_args()
    if options.only != "growth":
        print_peers(options.rows, options.venn_abers_rows, options.repeats)
        print()
    if options.only != "peers":
        print_growth(*options.growth, options.repeats)


if __name__ == "__main__":
    main()
