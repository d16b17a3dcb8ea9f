import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from oddsmith.studies.experiment.trials import draw_trials, stratified_order


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.integers(1, 60), st.integers(1, 60), st.integers(0, 99))
def test_every_start_of_a_stratified_order_has_the_true_share(negatives, positives, seed):
    labels = np.repeat([0, 1], [negatives, positives])
    order = stratified_order(labels, np.random.default_rng(seed))
    assert sorted(order) == list(range(len(labels)))
    expected = labels.mean() * np.arange(1, len(labels) + 1)
    assert np.abs(labels[order].cumsum() - expected).max() <= 1


def test_parts_take_counts_or_shares_and_rounds_never_see_a_test_row():
    experiment = {"trials": 2, "rows": 80, "split": {"fit": 0.5, "calibration": 10}, "rounds": 3}
    first, second = draw_trials(np.arange(100) % 2, experiment, seed=0)
    sizes = [len(first.rows[part]) for part in (first.fit, first.calibration, first.test)]
    assert sizes == [40, 10, 30]
    assert first.rows.tolist() != second.rows.tolist()
    for drawn in first.rounds:
        assert sorted([*set(drawn), *first.out_of_bag(drawn)]) == list(range(50))
