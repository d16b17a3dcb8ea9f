import numpy as np
import pandas as pd
import pytest
from scipy import stats

from oddsmith.studies.questions import answers, grids, seeds, svm_settings, timing
from oddsmith.studies.questions.campaign import Campaign

PAPER = {"c_pos_reference": 8, "c_neg": 1, "gamma": 1, "c_pos_grid": [1, 3], "grid_rows": 300}
PLAN = {
    "sizes": [0.1, 1],
    "large_size": 50,
    "widths": [0.25],
    "degrees": [3],
    "kernel_sizes": [0.01, 0.1],
}
REFERENCE = grids.paper_setting(PAPER)


def pool(campaign, *names):
    return grids.read_pool(*(grids.fit_grid(campaign, name, PAPER, PLAN) for name in names))


def test_the_penalties_include_400_and_50(people):
    campaign = Campaign(people, seed=0, rounds=100)
    table = svm_settings.penalties(campaign, pool(campaign, "ratios", "sizes"), REFERENCE)
    assert table.groupby("group")["variant"].agg(list).to_dict() == {
        "The size varies": [
            "C+ 0.8, C- 0.1, gamma 1",
            "C+ 8, C- 1, gamma 1",
            "C+ 400, C- 50, gamma 1",
        ],
        "The ratio varies": ["C+ 1, C- 1, gamma 1", "C+ 3, C- 1, gamma 1", "C+ 8, C- 1, gamma 1"],
    }


def test_shuffling_the_test_labels_changes_no_pick(people, scrambled):
    picks = []
    for table in (people, scrambled):
        campaign = Campaign(table.assign(expected_gift=10.0), seed=0, rounds=100)
        narrow, broad = pool(campaign, "ratios"), pool(campaign, "ratios", "width-0")
        chosen = svm_settings.selection(campaign, narrow, broad, REFERENCE, cost=2)
        kernels = svm_settings.kernels(campaign, pool(campaign, "kernels"), REFERENCE, 300)
        picks.append(pd.concat([chosen, kernels], ignore_index=True))
    assert picks[0]["setting"].equals(picks[1]["setting"])
    assert (picks[0]["test_mse"] < picks[1]["test_mse"]).all()


def test_the_exponent_of_a_noisy_square_law_is_two():
    sizes = np.repeat([1e3, 2e3, 4e3, 8e3], 3)
    fit = timing.exponent(sizes, 1e-7 * sizes**2 * np.tile([0.9, 1, 1.1], 4))
    assert fit["exponent"] == pytest.approx(2)
    assert 1.9 < fit["exponent_low"] < 2 < fit["exponent_high"] < 2.1


def test_seeds_are_paired_as_in_a_paired_t_test():
    mse = {
        "SPLIT(8)": [0.10, 0.12, 0.14],
        "SPLIT(15)": [0.11, 0.14, 0.13],
        "Binned naive Bayes": [0.09] * 3,
    }
    runs = pd.DataFrame(mse).assign(seed=range(3), selected_c_pos=[20, 8, 7.5])
    table = seeds.over_seeds(runs.melt(["seed", "selected_c_pos"], None, "variant", "test_mse"), 8)
    interval = stats.ttest_rel(mse["SPLIT(15)"], mse["SPLIT(8)"]).confidence_interval()
    assert table.loc[1, ["gap_low", "gap_high"]].tolist() == pytest.approx(interval)
    assert answers.seeds(table) == (
        "Over 3 seeds, the test MSE of SPLIT(8) runs from 0.10000 to 0.14000 and is the best of "
        "the SPLIT classifiers in 2, while F1 selects C+ = 7.5, 8, 20."
    )


@pytest.mark.parametrize(
    ("size", "ratio", "verdict"),
    [
        (3, -3, "Both matter"),
        (-3, 0.5, "The size matters,"),
        (0, 3, "The ratio matters,"),
        (0.5, 0, "Neither"),
    ],
)
def test_the_answer_follows_the_intervals(size, ratio, verdict):
    table = pd.DataFrame({"group": [svm_settings.SIZE, svm_settings.RATIO], "gap": [size, ratio]})
    table = table.assign(
        variant="a", reference="b", gap_low=table["gap"] - 1, gap_high=table["gap"] + 1
    )
    assert answers.penalties(table).startswith(verdict)
