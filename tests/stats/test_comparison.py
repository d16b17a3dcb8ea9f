import math

import numpy as np
import pytest
from scipy.stats import bootstrap

from oddsmith.stats.comparison import Estimate, draw_sums, paired_difference, verdict


def test_a_paired_difference_agrees_with_scipy_and_ignores_what_both_share():
    random = np.random.default_rng(0)
    shared, gaps = 100 * random.normal(size=400), random.normal(0.2, size=400)
    found = paired_difference(
        *draw_sums(np.column_stack([shared + gaps, shared]), rounds=4000, seed=0)
    )
    theirs = bootstrap((gaps,), np.sum, n_resamples=4000, method="percentile", random_state=1)
    assert found.value == pytest.approx(gaps.sum())
    assert found[1:] == pytest.approx(theirs.confidence_interval, abs=0.2 * theirs.standard_error)


def test_two_infinite_losses_have_no_difference():
    assert np.isnan(paired_difference(np.full(3, np.inf), np.full(3, np.inf))).all()


@pytest.mark.parametrize(
    ("low", "high", "above", "below"),
    [
        (3, 4, "holds", "fails"),
        (0, 1, "fails", "holds"),
        (1, 3, "cannot tell", "cannot tell"),
        (2, 3, "cannot tell", "cannot tell"),
        (1, 2, "cannot tell", "cannot tell"),
        (math.nan, math.nan, "cannot tell", "cannot tell"),
    ],
)
def test_a_verdict_needs_the_whole_interval_on_one_side(low, high, above, below):
    found = Estimate((low + high) / 2, low, high)
    assert (verdict(found, above=2), verdict(found, below=2)) == (above, below)
    assert verdict(-found, below=-2) == above
