"""The report's opening paragraphs, worded from the numbers."""

import pandas as pd

from oddsmith.report.document import CANNOT_TELL, FAILS, HOLDS
from oddsmith.report.wording import Numbers
from oddsmith.studies.drish import names
from oddsmith.studies.drish.results import Results
from oddsmith.studies.drish.samples import CALIBRATION, DESCRIPTIONS


def about_probabilities(results: Results) -> str:
    """The paper's main question, put to the SVM that was chosen without the test rows."""
    numbers, svm, binned = Numbers(), results.selected_svm, names.BINNED_NAIVE_BAYES
    gap = results.difference(svm, binned, "test", "mse")
    if gap["low"] > 0:
        finding = "Binned naive Bayes gives better probabilities than the SVM that F1 selects."
    elif gap["high"] < 0:
        finding = "The SVM that F1 selects gives better probabilities than binned naive Bayes."
    else:
        finding = "The SVM that F1 selects and binned naive Bayes cannot be told apart."
    mse = results.on("test")["mse"].map(lambda value: numbers(value, "mse"))
    return (
        f"{finding} Test MSE is {mse[svm]} for {svm}, {mse[binned]} for binned naive Bayes and "
        f"{mse[names.BASE_RATE]} for the base rate. The gap between the first two, with its "
        f"paired 95% interval, is {numbers.gap(gap['difference'], gap['low'], gap['high'], 'mse')}."
    )


def about_profit(results: Results, currency: str) -> str:
    """What that SVM's mailing earns, on the best sample whose gifts are known."""
    numbers, svm, split = Numbers(currency), results.selected_svm, results.profit_split
    missing = ""
    if not results.has_profit("test"):
        missing = f"Test profit is {results.row(svm, 'test')['profit_note']}. "
    if not results.has_profit(split):
        return missing.strip()
    row = results.row(svm, split)
    gain = [row[f"profit_over_everyone{end}"] for end in ("", "_low", "_high")]
    caveat = ", which its SVM never saw but its bins did" if split == CALIBRATION else ""
    return (
        f"{missing}On the {row['rows']:,} {DESCRIPTIONS[split]}{caveat}, {svm} mails "
        f"{row['mailed']:,.0f} people and earns {numbers(row['profit'], 'profit')}. Against "
        f"mailing everyone that is {numbers.gap(gain[0], gain[1], gain[2], 'profit')}."
    )


def about_conclusions(verdicts: pd.DataFrame) -> str:
    """The tally of verdicts."""
    tally = verdicts["verdict"].value_counts()
    counts = ", ".join(f"{kind} {tally.get(kind, 0)}" for kind in (HOLDS, FAILS, CANNOT_TELL))
    return f"Verdicts on the paper's {len(verdicts)} conclusions: {counts}."


def about_f1(results: Results) -> str:
    """What F1 selects, how firmly, and how that compares with mailing everyone."""
    numbers, grid = Numbers(), results.f1_grid
    (best,) = grid[grid["selected"]].to_dict("records")
    level = int(((grid["f1_over_selected_high"] >= 0) & ~grid["selected"]).sum())
    gap = [best[f"f1_over_everyone{end}"] for end in ("", "_low", "_high")]
    text = (
        f"F1 selects C+ = {best['c_pos']:g}, at {numbers(best['f1'], 'f1')}. Paired intervals "
        f"cannot tell it from {level} of the other {len(grid) - 1} values. Mailing everyone has an "
        f"F1 of {numbers(best['f1_everyone'], 'f1')}; against that the selected SVM is "
        f"{numbers.gap(gap[0], gap[1], gap[2], 'f1')}."
    )
    if results.published:
        peak = results.published.f1_grid.nlargest(1, "f1").to_dict("records")[0]
        donors, errors = peak["tp"] + peak["fn"], peak["fp"] + peak["fn"]
        everyone = 2 * donors / (donors + round(errors / (1 - peak["accuracy"])))
        text += (
            f" The published best is {numbers(peak['f1'], 'f1')} at C+ = {peak['c_pos']:g}, and on "
            f"the published counts mailing everyone has {numbers(everyone, 'f1')}."
        )
    return text
