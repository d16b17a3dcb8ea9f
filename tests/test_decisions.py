import numpy as np
import pytest

from oddsmith import decisions


def test_the_likelier_donor_need_not_be_the_one_to_mail():
    arguments = [0.02, 0.10], [50, 5], 0.68
    assert decisions.mail(*arguments).tolist() == [True, False]
    assert decisions.expected_profit(*arguments) == pytest.approx([0.32, -0.18])


def test_breaking_even_is_not_enough_and_costs_may_differ():
    assert decisions.mail([0.5, 0.5], [2, 2], [1, 0.9]).tolist() == [False, True]


@pytest.mark.parametrize(("share", "count"), [(0.14, 7), (0.58, 29), (0.01, 0), (1, 50)])
def test_a_share_is_exact_and_ties_go_to_earlier_rows(share, count):
    assert np.flatnonzero(decisions.top_share(np.zeros(50), share)).tolist() == list(range(count))


def test_the_top_share_has_the_highest_priorities():
    assert decisions.top_share([1, 4, 2, 3], 0.5).tolist() == [False, True, False, True]


def test_an_unknown_gift_is_refused():
    with pytest.raises(ValueError, match="gift, row 1"):
        decisions.mail([0.1, 0.1], [5, np.nan], 0.68)


@pytest.mark.parametrize("seed", range(20))
def test_a_budget_is_kept_and_comes_within_one_person_of_the_best_list(seed):
    random = np.random.default_rng(seed)
    profit, cost = random.normal(1, 1, 10), random.choice([0, 0.5, 1, 3], 10)
    lists = (np.arange(2**10)[:, None] >> np.arange(10)) & 1
    best = (lists @ profit)[lists @ cost <= 4].max()
    chosen = decisions.within_limits(profit, cost, budget=4)
    assert cost[chosen].sum() <= 4
    assert profit[chosen].sum() >= best - profit.max()
    assert decisions.within_limits(profit, cost, budget=4, top=2).sum() == 2
