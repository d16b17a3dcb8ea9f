from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from oddsmith.studies.drish.f1_grid import f1_table, select_c_pos

PUBLISHED = Path(__file__).parents[3] / "config/published/drish-2001/f1_grid.csv"


def trial(tp, fp, positives=490, rows=10_000):
    scores = np.repeat([1, -1, 1, -1], [tp, positives - tp, fp, rows - positives - fp])
    return pd.DataFrame({"label": np.arange(rows) < positives, "score": scores})


def test_the_published_counts_give_the_published_table():
    published = pd.read_csv(PUBLISHED)
    trials = {row.c_pos: trial(row.tp, row.fp) for row in published.itertuples()}

    table = f1_table(trials, rounds=200, seed=0)

    # The paper prints 0.07506 as 0.0750.
    np.testing.assert_allclose(table[published.columns], published, atol=1e-4)
    assert table["c_pos"][table["selected"]].tolist() == [8]
    assert table["f1_everyone"][0] == pytest.approx(0.0934, abs=5e-5)
    assert ((table["f1_low"] <= table["f1"]) & (table["f1"] < table["f1_high"])).all()


def test_the_smallest_penalty_wins_a_draw():
    assert select_c_pos({9: trial(0, 0), 2: trial(0, 5)}) == 2
