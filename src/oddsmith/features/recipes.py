"""A recipe says how one number is made from a file's columns."""

from collections.abc import Mapping
from typing import Any

# The keys are those of `recipe` in workflow/schemas/dataset.schema.yaml.
Recipe = Mapping[str, Any]


def source_columns(*groups: Mapping[str, Recipe]) -> list[str]:
    """The file's columns that the recipes read, each once."""
    columns = (
        column
        for recipes in groups
        for name, recipe in recipes.items()
        for column in recipe.get("ratio") or recipe.get("mean") or [name]
    )
    return list(dict.fromkeys(columns))
