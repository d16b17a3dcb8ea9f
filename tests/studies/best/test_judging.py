from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from oddsmith.studies.best.judging import judge_policies
from oddsmith.studies.best.section import announcement

CUP = pd.read_csv(Path(__file__).parents[3] / "config/published/kdd-cup-1998.csv")


def repeat(best, gift=(15_000.68, 0, 0)):
    people = pd.DataFrame({"row": [1, 2, 3], "label": [True, False, False], "gift": gift})
    return people.assign(**{"p:BEST": best, "p:RIVAL": 0.0, "gift:BEST": 10.0, "gift:RIVAL": 10.0})


def judged(*repeats, split="cv"):
    return judge_policies(repeats, split, cost=0.68, rounds=100, seed=0)


def test_figures_are_means_over_repeats_in_any_row_order():
    table = judged(repeat([1, 0, 0]), repeat([1, 0.5, 0])[::-1]).set_index("policy")
    assert table["profit"].tolist() == pytest.approx([15_000 - 0.34, 0, 15_000 - 1.36])
    assert table["mailed"].tolist() == [1.5, 0, 3]
    assert table["mse"][:2].tolist() == pytest.approx([0.5 / 6, 2 / 3])
    assert table["best_less_profit"]["MAIL EVERYONE"] == pytest.approx(1.02)
    assert table["lowest_profit"]["BEST"] == pytest.approx(15_000 - 0.68)


@pytest.mark.parametrize(
    ("gift", "words"),
    [
        (15_000.68, "| GainSmarts (Urban Science) | 1 | $14,712 | +$288 |"),
        (np.nan, "cannot claim a place"),
    ],
)
def test_the_cup_is_compared_only_with_true_test_profit(gift, words):
    test = judged(repeat([1, 0, 0], gift=(gift, 0, 0)), split="test")
    assert words in announcement(pd.concat([judged(repeat([1, 0, 0])), test]), CUP, 0.68, "$")
