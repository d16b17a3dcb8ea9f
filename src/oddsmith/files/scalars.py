"""The value of a setting that was typed on a command line."""

import re
from typing import Any

import yaml


def typed(value: Any) -> Any:
    """Text that spells a number, true, false or null as that value, in lists and mappings too."""
    if isinstance(value, list):
        return [typed(item) for item in value]
    if isinstance(value, dict):
        return {name: typed(item) for name, item in value.items()}
    if isinstance(value, str) and re.fullmatch(r"[\w.+-]+", value):
        # YAML takes 1e-3 for text.
        if re.fullmatch(r"[+-]?\d+(\.\d*)?e[+-]?\d+", value, re.IGNORECASE):
            return float(value)
        return yaml.load(value, DatelessLoader)
    return value


class DatelessLoader(yaml.SafeLoader):
    """Leaves 2020-12-31 as text, as JSON and our schemas have it."""


DatelessLoader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)
