"""The saved file: a header, the model, and a checksum."""

import hashlib
import json
from pathlib import Path
from typing import Any

from oddsmith.errors import InputError
from oddsmith.files.atomic import StrPath, write_text
from oddsmith.saving.codec import decode, encode

FORMAT, FORMAT_VERSION = "oddsmith-model", 1


def save(model: object, path: StrPath) -> None:
    """Write a fitted model to `path`, whole or not at all."""
    encoded = encode(model)
    if not isinstance(encoded, dict) or not encoded.get("fitted"):
        raise InputError(f"This {type(model).__name__} is not a fitted Oddsmith model.")
    document = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "model": encoded,
        "sha256": _checksum(encoded),
    }
    write_text(_layout(document) + "\n", path)


def load(path: StrPath) -> Any:
    """Read a model that `save` wrote. It predicts exactly as it did before."""
    document = _read_document(path)
    try:
        model = decode(document["model"])
        if _checksum(document["model"]) != document["sha256"]:
            raise InputError("Its checksum does not match its contents.")
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        problem = error if isinstance(error, InputError) else f"A part is malformed ({error!r})."
        raise InputError(f"{path} is damaged. {problem} Restore it or save it again.") from error
    return model


def _read_document(path: StrPath) -> dict[str, Any]:
    try:
        document = json.loads(Path(path).read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path} is damaged or is not a saved model: it is not JSON ({error}). "
            "Give a file that oddsmith.save wrote."
        ) from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{path} is not a saved model. Give a file that oddsmith.save wrote.")
    version = document.get("format_version")
    if type(version) is not int or version < 1:
        raise InputError(f"{path} is damaged: format_version is {version!r}. Save it again.")
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {version}, newer than the {FORMAT_VERSION} that this "
            "release reads. Upgrade Oddsmith."
        )
    return document


def _checksum(encoded: object) -> str:
    """Blind to white space and line ends, which editors and git may change."""
    return hashlib.sha256(json.dumps(encoded, sort_keys=True).encode()).hexdigest()


def _layout(value: object, indent: str = "") -> str:
    """JSON with a line for each key, and each list of plain values on one line."""
    inner = indent + "  "
    if isinstance(value, dict) and value:
        lines = (f"{inner}{json.dumps(key)}: {_layout(item, inner)}" for key, item in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict | list):
        return "[\n" + ",\n".join(inner + _layout(item, inner) for item in value) + f"\n{indent}]"
    return json.dumps(value, allow_nan=False)
