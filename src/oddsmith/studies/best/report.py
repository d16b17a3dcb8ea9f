"""The tables of the searched policy."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from oddsmith.report.results import Results
from oddsmith.report.table import Numbers, Table
from oddsmith.stats.comparison import Estimate


def context(results: Results) -> dict[str, Any]:
    numbers, policies = Numbers(results.settings["currency"]), results.tables["best_policies"]
    splits = {str(split): rows for split, rows in policies.groupby("split")}
    return {
        "policies": {k: rows.set_index("policy").to_dict("index") for k, rows in splits.items()},
        "policy_tables": {k: _policy_table(rows, numbers) for k, rows in splits.items()},
    }


def _policy_table(policies: pd.DataFrame, numbers: Numbers) -> Table:
    columns = {"MSE": ("mse", "mse"), "BEST less this, MSE": ("best_less_mse", "mse")}
    if policies["profit"].notna().any():
        columns |= {
            "Profit": ("profit", "profit"),
            "BEST less this, profit": ("best_less_profit", "profit"),
        }
    return Table(
        ["Policy", "Mailed", *columns],
        [
            [
                row["policy"],
                numbers(row["mailed"], "mailed"),
                *(_cell(row, *column, numbers) for column in columns.values()),
            ]
            for row in policies.to_dict("records")
        ],
    )


def _cell(row: Mapping[Any, Any], column: str, measure: str, numbers: Numbers) -> str:
    found = Estimate.of(row, column)
    if pd.isna(found.value) or not any(found):
        return ""
    if column.startswith("best_less"):
        return numbers.gap(found, measure)
    interval = f" ({numbers.span(found.low, found.high, measure)})" if measure == "profit" else ""
    return numbers(found.value, measure) + interval
