"""The tables by data set, with our average and the slides'."""

from typing import Any

import pandas as pd

from oddsmith.report.results import Results
from oddsmith.report.table import Table, as_table


def context(results: Results) -> dict[str, Any]:
    names = ("cal_bin", "mse", "weighted", "multiclass")
    return {"by_set": {n: _by_set(results.tables[n], results.published.get(n)) for n in names}}


def _by_set(ours: pd.DataFrame, published: pd.DataFrame | None) -> Table:
    rows = ours.set_index("problem").astype(float)
    averages = {"Average": rows.mean()}
    if published is not None:
        theirs = published.set_index("problem").loc[rows.index, rows.columns]
        averages["Published average"] = theirs.mean()
    return as_table(pd.concat([rows, pd.DataFrame(averages).T]).reset_index(names="Data set"))
