"""What release 04caab9 offered and gave."""

import json
from pathlib import Path

import pandas as pd

HERE = Path(__file__).parent
SURFACE = json.loads((HERE / "surface.json").read_text())


def assert_columns_kept(path, table):
    """`path` is the table's place under reports/."""
    missing = set(SURFACE["tables"][path]) - {"quick", *table.columns}
    assert not missing, f"{path} has lost {missing}"


def assert_figures_kept(path, table):
    """The tolerance lets another processor round a score across the edge of a bin."""
    released = pd.read_csv(HERE / "tables" / path).drop(columns="quick", errors="ignore")
    pd.testing.assert_frame_equal(table[released.columns], released, rtol=0.01, atol=0.002)
