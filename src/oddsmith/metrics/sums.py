"""Running totals."""

import numpy as np
from numpy.typing import ArrayLike

from oddsmith.arrays import Floats


def totals_before(values: ArrayLike) -> Floats:
    """The sum of the values before each one, and last the sum of all: one longer than `values`."""
    return np.concatenate(([0.0], np.cumsum(np.asarray(values))))
