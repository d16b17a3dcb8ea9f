import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddsmith.numerics.bins import assign_bands, assign_bins

VALUES = [-np.inf, -1.5, 0.0, 1e-300, 1.0, 2.0, 2.5, np.inf, np.nan]


@pytest.mark.parametrize("copies", [1, 1000])
@given(st.sets(st.sampled_from(VALUES[1:-2])))
def test_few_values_and_many_get_the_bins_of_numpys_search(copies, chosen):
    values, edges = np.tile(VALUES, copies), np.array(sorted(chosen))
    assert np.array_equal(assign_bins(values, edges), np.searchsorted(edges, values, "right"))
    bands = np.where(np.isnan(values), len(edges) + 1, np.searchsorted(edges, values))
    assert np.array_equal(assign_bands(values, edges), bands)


def test_more_edges_than_a_byte_counts():
    values = np.arange(5000.0)
    assert np.array_equal(assign_bins(values, values[1:300]), values.clip(max=299))
