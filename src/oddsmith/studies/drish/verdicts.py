"""The paper's conclusions, each put to the numbers.

A conclusion is a set of comparisons. It holds if every paired 95% interval supports it, fails if
one contradicts it, and otherwise cannot be told.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from oddsmith.report.document import CANNOT_TELL, FAILS, HOLDS
from oddsmith.report.wording import MEASURE_NAMES, Numbers
from oddsmith.studies.drish import names
from oddsmith.studies.drish.results import Results
from oddsmith.studies.drish.samples import DESCRIPTIONS

_LOSSES = ("mse", "mll")


class Comparison(NamedTuple):
    """`better` is claimed to beat `worse`. The three numbers are the first less the second."""

    better: str
    worse: str
    measure: str
    rows: str
    difference: float
    low: float
    high: float

    @property
    def lead(self) -> tuple[float, float]:
        """The interval, turned so that above 0 supports the claim."""
        return (-self.high, -self.low) if self.measure in _LOSSES else (self.low, self.high)


def judge_claims(results: Results, currency: str) -> pd.DataFrame:
    """Each conclusion with its verdict, and the comparison that decides it."""
    return pd.DataFrame(
        [
            (claim, *judge(comparisons, Numbers(currency)))
            for claim, comparisons in _claims(results)
        ],
        columns=["claim", "verdict", "evidence"],
    )


def judge(comparisons: Sequence[Comparison], numbers: Numbers) -> tuple[str, str]:
    """The verdict, and its evidence as a sentence."""
    if not comparisons or any(math.isnan(each.low) for each in comparisons):
        return CANNOT_TELL, "This run lacks the figures to compare."
    deciding = min(comparisons, key=lambda each: each.lead[1])
    if deciding.lead[1] < 0:
        verdict = FAILS
    else:
        deciding = min(comparisons, key=lambda each: each.lead[0])
        verdict = HOLDS if deciding.lead[0] > 0 else CANNOT_TELL
    weakest = f"Weakest of {len(comparisons)} comparisons: " if len(comparisons) > 1 else ""
    gap = numbers.gap(deciding.difference, deciding.low, deciding.high, deciding.measure)
    return verdict, (
        f"{weakest}{deciding.better} less {deciding.worse}, in {MEASURE_NAMES[deciding.measure]} "
        f"on the {deciding.rows}, is {gap}."
    )


def _claims(results: Results) -> Iterator[tuple[str, list[Comparison]]]:
    classifiers = results.on("test").index
    svms, alls, splits = (names.svms_among(classifiers, kind) for kind in ("", "all", "split"))
    binned, base_rate = names.BINNED_NAIVE_BAYES, names.BASE_RATE

    def beats(
        better: str, rivals: Sequence[str], measure: str = "mse", split: str = "test"
    ) -> list[Comparison]:
        gaps = {
            rival: results.difference(better, rival, split, measure)
            for rival in rivals
            if rival != better
        }
        return [
            Comparison(
                better,
                rival,
                measure,
                DESCRIPTIONS[split],
                gap["difference"],
                gap["low"],
                gap["high"],
            )
            for rival, gap in gaps.items()
        ]

    yield "Binned naive Bayes gives better probabilities than every SVM.", beats(binned, svms)
    held_out = "cv" if results.profit_split == "cv" else "test"
    yield "Binned naive Bayes earns more than every SVM.", beats(binned, svms, "profit", held_out)
    yield (
        "Naive Bayes, raw or binned, has more lift than every SVM.",
        beats(binned, svms, "lift") + beats(names.NAIVE_BAYES, svms, "lift"),
    )
    yield "Binning improves naive Bayes.", beats(binned, [names.NAIVE_BAYES])
    yield (
        "The ALL classifiers overfit: better than the base rate in training, worse in the test.",
        [each for svm in alls for each in beats(svm, [base_rate], split="train")]
        + beats(base_rate, alls),
    )
    twins = {svm.replace("ALL", "SPLIT"): svm for svm in alls}
    yield (
        "Calibrating on held-out rows helps: SPLIT beats ALL at the same C+.",
        [each for svm in splits if svm in twins for each in beats(svm, [twins[svm]])],
    )
    yield "The C+ that F1 selects gives the best SVM.", beats(results.selected_svm, svms)
    if results.published:
        grid = results.published.f1_grid
        c_pos = float(grid["c_pos"].iloc[int(grid["f1"].argmax())])
        best = names.svm_name("split", c_pos)
        yield f"{best} is the best SVM.", beats(best, svms) if best in svms else []
        yield f"F1 peaks at C+ = {c_pos:g}.", _peak_at(c_pos, results)


def _peak_at(c_pos: float, results: Results) -> list[Comparison]:
    """Set `c_pos` against the selected C+, or against all others if it is itself selected."""
    selected = results.selected_c_pos
    gaps = {
        row["c_pos"]: np.array([row[f"f1_over_selected{end}"] for end in ("", "_low", "_high")])
        for row in results.f1_grid.to_dict("records")
    }
    if c_pos == selected:
        rivals = {other: -gap[[0, 2, 1]] for other, gap in gaps.items() if other != c_pos}
    else:
        rivals = {selected: gaps[c_pos]} if c_pos in gaps else {}
    return [
        Comparison(f"C+ = {c_pos:g}", f"C+ = {rival:g}", "f1", "grid rows", *gap)
        for rival, gap in rivals.items()
    ]
