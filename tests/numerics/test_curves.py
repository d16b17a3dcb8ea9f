import numpy as np
import pytest

from oddsmith.numerics.curves import interpolate


@pytest.mark.parametrize("rows", [10, 40_000])
@pytest.mark.parametrize("knots", [1, 2, 500])
def test_interpolation_matches_numpy(rows, knots):
    rng = np.random.default_rng(0)
    places, values = np.sort(rng.normal(size=knots) ** 3), np.sort(rng.random(knots))
    points = np.concatenate((rng.normal(size=rows) * 10, places, np.nextafter(places, -np.inf)))
    expected = np.interp(points, places, values)
    np.testing.assert_allclose(interpolate(points, places, values), expected, atol=1e-14)
