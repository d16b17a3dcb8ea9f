"""One set of expected gifts, shared by all classifiers so that only their probabilities differ."""

import pandas as pd

from oddsmith.arrays import Floats
from oddsmith.columns import GIFT_INPUT, marked
from oddsmith.features.splits import is_training
from oddsmith.gifts import GiftModel


def expected_gifts(
    people: pd.DataFrame, *, method: str, selection: pd.DataFrame | None = None
) -> tuple[GiftModel, Floats]:
    """Fit on the training donors and predict for everyone.

    With `selection`, its probabilities join the inputs: the simplified Heckman correction.
    """
    inputs = marked(people, GIFT_INPUT)
    if selection is not None:
        inputs = inputs.assign(**{"P(donate)": selection["probability"]})
    donors = is_training(people) & people["label"].to_numpy()
    model = GiftModel.fit(inputs[donors], people["gift"].to_numpy()[donors], method=method)
    return model, model.predict(inputs)
