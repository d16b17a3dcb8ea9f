import numpy as np
import pandas as pd
import pytest

from oddsmith.features.splits import assign_parts


@pytest.fixture
def people():
    """A synthetic stage table. The response follows x:a and f:c, and the gift follows g:last."""
    random, rows = np.random.default_rng(0), 2400
    table = pd.DataFrame(random.normal(size=(rows, 3)), columns=["x:a", "x:b", "f:c"])
    table["g:last"] = random.lognormal(2.5, 0.6, rows)
    table["label"] = random.logistic(size=rows) < table["x:a"] + table["f:c"] - 1.5
    table["gift"] = table["label"] * random.gamma(8, 3 * np.sqrt(table["g:last"]) / 8)
    table = table.assign(source="train", row=table.index)
    return assign_parts(table, test_share=0.3, calibration_share=0.3, seed=0)


@pytest.fixture
def scrambled(people):
    """The same people, but with the test rows' outcomes shuffled."""
    test = people.index[people["part"] == "test"]
    changed = people.copy()
    for column in ("label", "gift"):
        changed.loc[test, column] = np.random.default_rng(1).permutation(people[column][test])
    assert not changed["label"].equals(people["label"])
    return changed
