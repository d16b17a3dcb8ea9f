"""The questions' tables, and the rows that their answers quote."""

from typing import Any

import pandas as pd

from oddsmith.report.results import Results
from oddsmith.report.table import Numbers, Table, as_table
from oddsmith.stats.comparison import Estimate

_COLUMNS = {
    "variant": ("Variant", ""),
    "test_mse": ("Test MSE", ".5f"),
    "gap": ("Gap to the reference", ""),
    "setting": ("Setting", ""),
    "positive_rate": ("Positives", ".1%"),
    "fit_auc": ("Fit AUC", ".3f"),
    "test_auc": ("Test AUC", ".3f"),
    "lowest": ("Lowest", ".5f"),
    "highest": ("Highest", ".5f"),
    "times_best_svm": ("Times best SVM", ".0f"),
}


def context(results: Results) -> dict[str, Any]:
    def rows(question: str, group: str = "") -> dict[str, dict[Any, Any]]:
        """Those that have figures, by variant, in the groups whose names hold `group`."""
        table = results.tables[f"question_{question}"].dropna(subset="gap")
        found = table[table["group"].str.contains(group, regex=False)]
        return {
            row["variant"]: row for row in found.assign(size=found["gap"].abs()).to_dict("records")
        }

    return {"rows": rows, "gap_table": gap_table}


def gap_table(group: pd.DataFrame) -> Table:
    """One group of a question's table."""
    gaps = [
        "" if row["variant"] == row["reference"] else Numbers().gap(Estimate.of(row, "gap"), "mse")
        for row in group.to_dict("records")
    ]
    shown = {name: look for name, look in _COLUMNS.items() if name in group}
    headings = {name: heading for name, (heading, _) in shown.items()}
    return as_table(group.assign(gap=gaps), headings, **{k: form for k, (_, form) in shown.items()})
