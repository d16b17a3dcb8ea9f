"""Models to plain JSON values and back."""

from typing import Any

import numpy as np

from oddsmith.calibrators import CALIBRATORS
from oddsmith.errors import InputError

_CLASSES = {kind.__name__: kind for kind in CALIBRATORS.values()}


def encode(value: Any) -> Any:
    """`value` in JSON's own types."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, list | tuple):
        return [encode(item) for item in value]
    if isinstance(value, float) and not np.isfinite(value):
        return {"float": str(value)}
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, np.ndarray):
        return {"dtype": value.dtype.name, "shape": list(value.shape), "array": value.tolist()}
    if isinstance(value, dict):
        return {"dict": {key: encode(item) for key, item in value.items()}}
    if type(value) not in _CLASSES.values():
        raise InputError(f"A {type(value).__name__} cannot be saved.")
    params = value.get_params(deep=False)
    return {
        "class": type(value).__name__,
        "params": {name: encode(item) for name, item in params.items()},
        "fitted": {name: encode(item) for name, item in vars(value).items() if name not in params},
    }


def decode(value: Any) -> Any:
    """The inverse of `encode`."""
    if not isinstance(value, dict):
        return value
    if "float" in value:
        return float(value["float"])
    if "array" in value:
        return np.array(value["array"], dtype=np.float64).reshape(value["shape"])
    if "dict" in value:
        return {key: decode(item) for key, item in value["dict"].items()}
    model = _CLASSES[value["class"]](**{k: decode(v) for k, v in value["params"].items()})
    vars(model).update({name: decode(item) for name, item in value["fitted"].items()})
    model.check_state()
    return model
