"""Models to plain JSON values and back.

Numbers, text and lists stand for themselves. Anything else is an object whose keys say what it is.
"""

import math
from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsmith.errors import InputError
from oddsmith.saving import classes

_NUMBER_TYPES = (
    "bool",
    *(f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)),
    *(f"float{bits}" for bits in (16, 32, 64)),
)
_ARRAY_TYPES = (*_NUMBER_TYPES, "str", "object")


def encode(value: Any) -> Any:
    """`value` in JSON's own types."""
    if isinstance(value, np.generic) and _type_name(value) in _ARRAY_TYPES:
        value = value.item()
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": str(value)}
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if type(value) is list:
        return [encode(item) for item in value]
    if type(value) is tuple:
        return {"tuple": encode(list(value))}
    if type(value) is dict and all(isinstance(key, str) for key in value):
        return {"dict": _encode_each(value)}
    if type(value) is np.ndarray and _type_name(value) in _ARRAY_TYPES:
        return _encode_array(value)
    if name := classes.name_of(value):
        return _encode_ours(name, value)
    from oddsmith.saving import foreign

    return {"type": type(value).__name__, "skops": foreign.to_text(value)}


def decode(value: Any) -> Any:
    """The inverse of `encode`."""
    match value:
        case list():
            return [decode(item) for item in value]
        case {"float": "nan" | "inf" | "-inf" as text}:
            return float(text)
        case {"tuple": list(items)}:
            return tuple(decode(items))
        case {"dict": dict(items)}:
            return _decode_each(items)
        case {"array": list(items), "dtype": dtype, "shape": list(shape)} if dtype in _ARRAY_TYPES:
            array = _as_array(decode(items), dtype).reshape(shape)
            return np.asfortranarray(array) if value.get("order") == "F" else array
        case {"class": str(name), "params": dict(params), "fitted": dict(state)}:
            return _decode_ours(name, _decode_each(params), _decode_each(state))
        case {"skops": str(text)}:
            from oddsmith.saving import foreign

            return foreign.from_text(text)
        case dict():
            raise InputError(f"A part with the keys {sorted(value)} is malformed.")
    return value


def _encode_each(values: dict[str, Any]) -> dict[str, Any]:
    return {name: encode(item) for name, item in values.items()}


def _decode_each(values: dict[str, Any]) -> dict[str, Any]:
    return {name: decode(item) for name, item in values.items()}


def _type_name(values: NDArray[Any] | np.generic) -> str:
    return "str" if values.dtype.kind == "U" else values.dtype.name


def _encode_array(array: NDArray[Any]) -> dict[str, Any]:
    items = array.ravel().tolist()
    is_plain = array.dtype.name in _NUMBER_TYPES and np.isfinite(array).all()
    # The layout in memory decides how a matrix product rounds.
    order = {"order": "F"} if np.isfortran(array) else {}
    return {
        "dtype": _type_name(array),
        "shape": list(array.shape),
        **order,
        "array": items if is_plain else encode(items),
    }


def _as_array(items: list[Any], dtype: str) -> NDArray[Any]:
    if dtype == "object":
        return np.fromiter(items, dtype=object)
    # numpy would quietly turn None into NaN, "1" into 1 and 1.5 into 1.
    if not set(map(type, items)) <= {type(np.zeros(1, dtype).item())}:
        raise InputError(f"An array of {dtype} holds a value of another type.")
    return np.array(items, dtype=dtype)


def _encode_ours(name: str, value: Any) -> dict[str, Any]:
    if hasattr(value, "get_params"):
        params = value.get_params(deep=False)
    else:
        params = {item.name: getattr(value, item.name) for item in fields(value)}
    state = {key: item for key, item in vars(value).items() if _is_fitted_name(key)}
    return {"class": name, "params": _encode_each(params), "fitted": _encode_each(state)}


def _decode_ours(name: str, params: dict[str, Any], state: dict[str, Any]) -> Any:
    value = classes.class_named(name)(**params)
    if not all(map(_is_fitted_name, state)):
        raise InputError(f"{name} cannot have the fitted attributes {sorted(state)}.")
    vars(value).update(state)
    # A wrapper's options hold estimators that were never fitted.
    if state or not hasattr(value, "fit"):
        classes.check_state(value)
    return value


def _is_fitted_name(name: str) -> bool:
    return name.endswith("_") and not name.startswith("_")
