"""Mean ranks by the size of the calibration set."""

from typing import Any

import pandas as pd

from oddsmith.report.results import Results
from oddsmith.report.table import Table, as_table
from oddsmith.studies.leaderboard.analysis import ALL_SIZES, DEVELOPMENT, REPORTED


def context(results: Results) -> dict[str, Any]:
    by_loss = results.tables["ranks"].groupby("loss")
    return {"ranks": {k: _ranks(rows) for k, rows in by_loss if REPORTED in set(rows["half"])}}


def _ranks(rows: pd.DataFrame) -> Table:
    table = rows[rows["half"] == REPORTED].pivot_table("mean_rank", "method", "size", sort=False)
    table = table.sort_values(ALL_SIZES)
    table.columns = pd.Index("All sizes" if n == ALL_SIZES else f"{n} rows" for n in table.columns)
    developed = rows[(rows["half"] == DEVELOPMENT) & (rows["size"] == ALL_SIZES)]
    table["Development half"] = developed.set_index("method")["mean_rank"]
    return as_table(table.reset_index(names="Method"), **dict.fromkeys(table.columns, ".1f"))
