import numpy as np
import pytest

from oddsmith.errors import InputError
from oddsmith.models.columns import forward_selection
from oddsmith.models.gifts import GammaRegression, LeastSquares, RobustRegression


@pytest.fixture
def donors():
    random = np.random.default_rng(0)
    inputs = random.uniform(5, 30, (200, 2))
    return inputs, 2 + inputs @ [0.25, 0.65] + random.normal(size=200)


def test_least_squares_matches_numpy(donors):
    inputs, gifts = donors
    model = LeastSquares().fit(inputs, gifts)
    expected = np.linalg.lstsq(np.column_stack([np.ones(200), inputs]), gifts)[0]
    np.testing.assert_allclose([model.intercept_, *model.coefficients_], expected)


def test_one_outlier_bends_least_squares_but_not_the_robust_fit(donors):
    inputs, gifts = donors
    inputs[0, 0], gifts[0] = 450, 20
    assert LeastSquares().fit(inputs, gifts).coefficients_[0] < 0.05
    assert RobustRegression().fit(inputs, gifts).coefficients_[0] > 0.15


def test_a_missing_input_is_the_median_and_no_gift_is_negative():
    model = LeastSquares().fit([[10.0], [20], [30]], [10, 20, 30])
    np.testing.assert_allclose(model.predict([[40], [np.nan], [-5]]), [40, 20, 0])


def test_too_few_known_gifts_are_refused():
    with pytest.raises(InputError, match="Only 1 training donors"):
        LeastSquares().fit([[1.0]], [5])


def test_gamma_regression_recovers_a_power_law_in_any_unit_and_does_not_extrapolate():
    random = np.random.default_rng(0)
    last = random.lognormal(2.5, 0.6, (3000, 1))
    gifts = random.gamma(2, 3 * np.sqrt(last[:, 0]) / 2)
    for unit in (1, 1e-6):
        predicted = GammaRegression().fit(unit * last, gifts).predict(unit * np.c_[[4, 25, 1e9]])
        np.testing.assert_allclose(predicted, 3 * np.sqrt([4, 25, last.max()]), rtol=0.08)


def test_gamma_regression_refuses_a_gift_of_nothing():
    with pytest.raises(InputError, match="needs gifts above 0, but a donor gave 0"):
        GammaRegression().fit([[1.0], [2]], [0, 5])


def test_forward_selection_finds_the_real_columns_and_skips_a_copy_and_the_noise():
    random = np.random.default_rng(0)
    inputs = random.normal(size=(300, 200))
    target = inputs[:, 7] - 0.5 * inputs[:, 150] + 0.5 * random.normal(size=300)
    inputs[:, 8], inputs[:, 0], inputs[:20, 150] = inputs[:, 7], np.nan, np.nan
    assert forward_selection(inputs, target, None).tolist() in ([7, 150], [8, 150])
