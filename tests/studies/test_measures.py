import pytest

from oddsmith.studies.measures import over_data_sets


@pytest.mark.parametrize(
    ("values", "limit", "verdict"),
    [
        ([-1, -2, -3, -4, -5], {"below": 0}, "holds"),
        ([-1, -2, -3, -4, -5], {"above": 0}, "fails"),
        ([1, -2, -3, -4, -5], {"below": 0}, "cannot tell"),
        ([1, 2, 3, 4, 5], {"above": 2}, "cannot tell"),
        ([-1, -2, -3, -4], {"below": 0}, "cannot tell"),
        ([], {"below": 0}, "cannot tell"),
    ],
)
def test_a_claim_needs_its_whole_interval_and_five_sets(values, limit, verdict):
    assert over_data_sets("A claim.", "A gap", values, **limit)["verdict"] == verdict
