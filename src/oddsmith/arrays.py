"""Names for the array types that pass between modules."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

# A fitted model, as a function from rows of features to their scores.
Scorer = Callable[[Floats], Floats]
