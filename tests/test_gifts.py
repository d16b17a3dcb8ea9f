import numpy as np
import pandas as pd
import pytest

from oddsmith.errors import InputError
from oddsmith.gifts import GiftModel


@pytest.fixture
def donors():
    random = np.random.default_rng(0)
    inputs = pd.DataFrame({"last": random.uniform(5, 30, 200), "mean": random.uniform(5, 30, 200)})
    return inputs, np.array(2 + inputs @ [0.25, 0.65] + random.normal(size=200))


def test_least_squares_matches_numpy(donors):
    inputs, gifts = donors
    model = GiftModel.fit(inputs, gifts, method="least_squares")
    expected = np.linalg.lstsq(np.column_stack([np.ones(200), inputs]), gifts)[0]
    np.testing.assert_allclose([model.intercept, *model.coefficients.values()], expected)


def test_one_outlier_bends_least_squares_but_not_the_robust_fit(donors):
    inputs, gifts = donors
    inputs.loc[0, "last"], gifts[0] = 450, 20
    bent, robust = (GiftModel.fit(inputs, gifts, method=m) for m in ("least_squares", "robust"))
    assert bent.coefficients["last"] < 0.05
    assert robust.coefficients["last"] > 0.15


def test_unknown_gifts_are_left_out_not_taken_for_zero():
    inputs = pd.DataFrame({"last": [10.0, 20, 30, 40]})
    model = GiftModel.fit(inputs, np.array([10, 20, 30, np.nan]), method="least_squares")
    predicted = model.predict(pd.DataFrame({"last": [40, np.nan, -5]}))
    np.testing.assert_allclose(predicted, [40, 20, 0])


def test_without_inputs_everyone_gets_the_mean_gift():
    inputs = pd.DataFrame(index=range(2))
    model = GiftModel.fit(inputs, np.array([10.0, 20]), method="robust")
    assert model.predict(inputs).tolist() == [15, 15]


def test_too_few_known_gifts_are_refused():
    with pytest.raises(InputError, match="Only 1 training donors"):
        GiftModel.fit(pd.DataFrame({"a": [1.0, 2]}), np.array([5, np.nan]), method="robust")
