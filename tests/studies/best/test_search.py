from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from oddsmith.pipeline.studies import study_plan
from oddsmith.studies.best.search import Search
from oddsmith.studies.best.trials import nested

PLAN = study_plan(Path(__file__).parents[3], "best", quick=True)
PAPER = {
    **{"c_pos_reference": 3, "c_neg": 1, "gamma": 1, "calibration_share": 0.3},
    **{"bins": 10, "naive_bayes_intervals": 10, "gift_model": "robust"},
}


def test_shuffling_the_test_labels_changes_no_choice_and_no_prediction(people, scrambled):
    outcomes = []
    for table in (people, scrambled):
        search = Search(table, PLAN, seed=0)
        choice, tried = search.choose()
        predicted = search.apply(
            choice["members"], choice["gift_model"], table[table["part"] == "test"]
        )
        outcomes.append((choice, tried.to_dict(), np.array(predicted).tolist()))
    assert outcomes[0] == outcomes[1]


def test_the_search_finds_the_further_column_and_the_curved_gift(people):
    search, test = Search(people, PLAN, seed=0), people[people["part"] == "test"]
    choice, _ = search.choose()
    probability, gifts = search.apply(choice["members"], choice["gift_model"], test)
    assert np.abs(probability - 1 / (1 + np.exp(1.5 - test["x:a"] - test["f:c"]))).mean() < 0.05
    assert gifts == pytest.approx(3 * np.sqrt(test["g:last"]), rel=0.15)


def test_nested_folds_cover_the_training_rows_once_and_ignore_their_own_outcomes(people):
    first = nested(people, PLAN, PAPER, seed=7)
    assert sorted(first["row"]) == people["row"][people["part"] != "test"].tolist()

    in_fold = people["row"].isin(first["row"][first["fold"] == 1])
    second = nested(people.assign(gift=people["gift"] * (1 + 9 * in_fold)), PLAN, PAPER, seed=7)
    before, after = (table[table["fold"] == 1].filter(like=":") for table in (first, second))
    pd.testing.assert_frame_equal(before, after)
    assert not first.filter(like=":").equals(second.filter(like=":"))
