"""Checks for arguments that need not be one value a row."""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from oddsmith.arrays import Floats
from oddsmith.checks import as_numbers
from oddsmith.errors import InputError


def as_array(values: ArrayLike, name: str) -> Floats:
    """Finite float64 values, in the shape they came in."""
    array = np.asarray(values)
    if array.ndim < 2:
        return as_numbers(array.reshape(-1), name).reshape(array.shape)
    if array.size and array.dtype.kind in "biuf" and np.isfinite(array).all():
        return array.astype(np.float64, copy=False)
    if not array.size:
        raise InputError(f"{name} is empty. Give at least one row and one column.")
    columns = array.reshape(len(array), -1).T
    checked = [as_numbers(column, f"{name}, column {j}") for j, column in enumerate(columns)]
    return np.column_stack(checked).reshape(array.shape)


def require_level(level: object) -> None:
    """Refuse a confidence level that is not strictly between 0 and 1."""
    if not isinstance(level, Real) or not 0 < float(level) < 1:
        raise InputError(f"level cannot be {level!r}. Give a share between 0 and 1, such as 0.95.")
