import numpy as np
import pandas as pd
import pytest

from oddsmith.errors import InputError
from oddsmith.features.scaling import fit_scaler, z_score


def test_new_rows_are_scaled_by_the_training_statistics():
    scaler = fit_scaler(pd.DataFrame({"x:a": [1, 5, np.nan], "x:constant": [0.1] * 3}))
    scaled = z_score(pd.DataFrame({"x:a": [7, np.nan], "x:constant": [0.1, 1.1]}), scaler)
    np.testing.assert_allclose(scaled, [[2, 0], [0, 1]], atol=1e-12)


def test_an_empty_feature_is_refused():
    with pytest.raises(InputError, match='"a" is empty'):
        fit_scaler(pd.DataFrame({"x:a": [np.nan, np.nan]}))
