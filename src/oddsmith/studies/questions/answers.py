"""One sentence for each question, worded from its table."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from oddsmith.report.wording import Numbers

Row = dict[Any, Any]


def _rows(table: pd.DataFrame, group: str = "") -> dict[str, Row]:
    """The rows that have figures, by variant, in the groups whose names hold `group`."""
    found = table[table["group"].str.contains(group, regex=False)].dropna(subset="gap")
    return {row["variant"]: row for row in found.to_dict("records")}


def _gap(row: Row) -> str:
    return Numbers().gap(row["gap"], row["gap_low"], row["gap_high"], "mse")


def _word(
    row: Row, better: str = "better than", worse: str = "worse than", level: str = "level with"
) -> str:
    return better if row["gap_high"] < 0 else worse if row["gap_low"] > 0 else level


def _lowest(rows: dict[str, Row], column: str = "gap") -> Row:
    return min(rows.values(), key=lambda row: row[column])


def penalties(table: pd.DataFrame) -> str:
    size, ratio = (
        max(_rows(table, group).values(), key=lambda row: abs(row["gap"]))
        for group in ("size", "ratio")
    )
    matters = tuple(row["gap_low"] > 0 or row["gap_high"] < 0 for row in (size, ratio))
    verdict = {
        (True, True): "Both matter",
        (True, False): "The size matters, and the ratio is not shown to",
        (False, True): "The ratio matters, and the size is not shown to",
    }.get((matters[0], matters[1]), "Neither is shown to matter")
    return (
        f"{verdict}: from {size['reference']}, the size moves test MSE by up to {_gap(size)}, at "
        f"{size['variant']}, and the ratio by up to {_gap(ratio)}, at {ratio['variant']}."
    )


def kernels(table: pd.DataFrame) -> str:
    rows = _rows(table)
    paper = rows[table["reference"].iloc[0]]
    highest = [row for name, row in rows.items() if name.startswith("degree")][-1]
    rbf = _lowest({n: row for n, row in rows.items() if n.startswith("gamma")}, "held_out_log_loss")

    def overfit(row: Row) -> str:
        return f"{row['fit_auc'] - row['test_auc']:z.2f}"

    return (
        f"AUC falls from fitted to test rows by {overfit(paper)} for the paper's SVM, by "
        f"{overfit(highest)} for a polynomial of {highest['variant']}, whose test MSE is "
        f"{_word(highest, 'lower', 'higher', 'level')} at {_gap(highest)}, and by {overfit(rbf)} "
        f"for the RBF that held-out rows prefer, {rbf['variant']}, whose test MSE is "
        f"{_word(rbf, 'lower', 'higher', 'level')} at {_gap(rbf)}."
    )


def selection(table: pd.DataFrame) -> str:
    narrow, broad = (_rows(table, grid)["log-loss"] for grid in ("paper's grid", "broad grid"))
    tuned = _rows(table, "Against")["The tuned SVM"]
    return (
        f"Choosing by log-loss is {_word(narrow)} F1 on the paper's grid, {_gap(narrow)} in test "
        f"MSE, and {_word(broad)} it on the broad grid, {_gap(broad)}, where its choice has a test "
        f"MSE of {tuned['test_mse']:.5f} and is {_word(tuned)} binned naive Bayes, {_gap(tuned)}."
    )


def calibrators(table: pd.DataFrame) -> str:
    clauses = []
    for svm in ("The paper's SVM", "The tuned SVM"):
        methods = _rows(table, f"{svm}: method")
        beating = [name for name, row in methods.items() if row["gap_high"] < 0]
        crossed = _rows(table, f"{svm}: protocol")["5 folds, averaged"]
        bins = _lowest(_rows(table, f"{svm}: bins"))["variant"]
        clauses.append(
            f"on {svm[0].lower()}{svm[1:]}, Platt is {_word(methods['platt'])} binning, isotonic "
            f"is {_word(methods['isotonic'])} it, Kwok is {_word(methods['Kwok'])} it, "
            f"{len(beating)} of {len(methods) - 1} methods beat it, {bins} do best, and "
            f"cross-fitting is {_word(crossed)} one split, {_gap(crossed)}"
        )
    return "O" + "; ".join(clauses)[1:] + "."


def timing(table: pd.DataFrame) -> str:
    fits = {(row["solver"], row["varies"]): row for row in table.to_dict("records")}

    def power(solver: str, varies: str) -> str:
        row = fits[solver, varies]
        return f"{row['exponent']:.2f} ({row['exponent_low']:.2f} to {row['exponent_high']:.2f})"

    return (
        f"LIBSVM's time grows as rows to the power {power('libsvm', 'rows')}, where the paper says "
        f"2, and as features to the power {power('libsvm', 'features')}, where it says 0; the fast "
        f"solver's powers are {power('fast', 'rows')} and {power('fast', 'features')}."
    )


def other_data(table: pd.DataFrame) -> str:
    def tally(group: str) -> str:
        words = [_word(row, "wins", "loses", "level") for row in _rows(table, group).values()]
        lost, won, level = map(words.count, ("loses", "wins", "level"))
        return f"on {lost}, loses on {won} and is level on {level}"

    absent = table["variant"][table["gap"].isna()].unique()
    left_out = f" ({', '.join(absent)} could not be had)" if len(absent) else ""
    return (
        f"Of {len(_rows(table))} data sets{left_out}, binned naive Bayes beats an SVM made by the "
        f"paper's recipe {tally('recipe')}; it beats a tuned SVM {tally('log-loss')}."
    )


def seeds(table: pd.DataFrame) -> str:
    row = _rows(table)[table["reference"].iloc[0]]
    selected = str(row["selected_c_pos"]).split()
    return (
        f"Over {len(selected)} seeds, the test MSE of {row['variant']} runs from "
        f"{row['lowest']:.5f} to {row['highest']:.5f} and is the best of the SPLIT classifiers in "
        f"{row['times_best_svm']:.0f}, while F1 selects C+ = {', '.join(selected)}."
    )


def trees(table: pd.DataFrame) -> str:
    rows = _rows(table)
    bagged, single = rows["Bagged curtailed trees"], rows["Smoothed and curtailed"]
    return (
        f"Bagged curtailed trees have a test MSE of {bagged['test_mse']:.5f}, {_word(bagged)} "
        f"binned naive Bayes at {_gap(bagged)}, and one smoothed, curtailed tree is "
        f"{_word(single)} it at {_gap(single)}."
    )


ANSWERS: dict[str, Callable[[pd.DataFrame], str]] = {
    answer.__name__: answer
    for answer in (penalties, kernels, selection, calibrators, timing, other_data, seeds, trees)
}
