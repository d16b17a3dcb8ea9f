import numpy as np
import pandas as pd

from oddsmith.features.encoding import Encoder, is_indicator


def test_numbers_are_scaled_by_training_rows_and_categories_become_indicators():
    attributes = pd.DataFrame(
        {
            "age": [10, 30, np.nan, 50],
            "flat": [7, 7, 7, 9],
            "colour": pd.Categorical(["red", "blue", None, "red"]),
        }
    )
    features = Encoder(attributes).encode(np.arange(4), training=slice(0, 3))
    assert features.tolist() == [[-1, 0, 0, 1], [1, 0, 1, 0], [0, 0, 0, 0], [3, 0, 0, 1]]
    assert is_indicator(features).tolist() == [False, True, True, True]
