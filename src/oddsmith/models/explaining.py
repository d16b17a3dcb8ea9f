"""The default policy's curves and contributions, by the user's own columns and categories."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from oddsmith.arrays import Floats
from oddsmith.data.encoding import PREFIX_MARK, Encoder
from oddsmith.models.blend import Blend
from oddsmith.numerics.additive_terms import Curve, Levels
from oddsmith.numerics.curves import sigmoid

_Z = 1.959964
_CURVE_COLUMNS = ["column", "number", "category", "effect", "low", "high"]


def curves(blend: Blend, encoder: Encoder) -> pd.DataFrame:
    """See `MailingPolicy.curves`."""
    return pd.DataFrame(_points(blend, encoder), columns=_CURVE_COLUMNS).astype({"number": float})


def by_source(contributions: Floats, encoder: Encoder) -> Floats:
    """A column for each of the encoder's sources, so that a postcode's includes its prefixes'."""
    place = {name: position for position, name in enumerate(encoder.names_)}
    summed = np.zeros((len(contributions), len(place)), order="F")
    for (name, _), column in zip(encoder.outputs, contributions.T, strict=True):
        summed[:, place[name]] += column
    return summed


def to_log_probability(log_odds: Floats, parts: Floats) -> Floats:
    """Contributions to the log-odds, scaled so that each row's add up on the log scale instead."""
    moved = parts.sum(axis=1)
    base = log_odds - moved
    rise = np.logaddexp(0, -base) - np.logaddexp(0, -base - moved)
    slope = np.divide(rise, moved, out=sigmoid(-base - moved), where=np.abs(moved) > 1e-6)
    return np.asarray(parts * slope[:, None])


def _points(
    blend: Blend, encoder: Encoder
) -> Iterator[tuple[str, float, str | None, float, float, float]]:
    outputs, codes = encoder.outputs, encoder.codes
    for term in blend.parts[0].terms:
        places: list[tuple[float, str | None]]
        if isinstance(term, Curve):
            places = [(knot, None) for knot in [*term.knots, np.nan]]
        else:
            assert isinstance(term, Levels)
            _, length, names = codes[term.column]
            if length:
                names = [name.removesuffix(PREFIX_MARK) + PREFIX_MARK for name in names]
            places = [(np.nan, names[int(code)]) for code in term.codes]
        for place, height, error in zip(places, term.heights, term.errors, strict=True):
            # Without gaps in the training rows, nothing was estimated for one.
            if error:
                band = height - _Z * error, height + _Z * error
                yield outputs[term.column][0], *place, height, *band
