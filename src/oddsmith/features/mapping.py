"""Map columns to numbers, row by row. Nothing is learnt here, so nothing can leak."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from oddsmith.arrays import Floats
from oddsmith.columns import AS_TYPED, FEATURE, FURTHER, GIFT_INPUT, about_people, marked
from oddsmith.features.recipes import Recipe
from oddsmith.files.text_table import TextTable


def map_to_numbers(
    people: pd.DataFrame,
    features: Mapping[str, Recipe],
    gift_inputs: Mapping[str, Recipe],
    file_names: Mapping[str, str],
    further_features: Mapping[str, Recipe] | None = None,
) -> pd.DataFrame:
    """Replace the columns as typed by features and gift inputs. Missing values are NaN."""
    groups = {FEATURE: features, GIFT_INPUT: gift_inputs, FURTHER: further_features or {}}
    mapped = []
    for source, rows in people.groupby("source", sort=False):
        table = TextTable(file_names[str(source)], marked(rows.set_index("row"), AS_TYPED))
        numbers = {
            mark + name: _follow(recipe, name, table)
            for mark, recipes in groups.items()
            for name, recipe in recipes.items()
        }
        mapped.append(about_people(rows, **numbers))
    return pd.concat(mapped, ignore_index=True)


def _follow(recipe: Recipe, name: str, table: TextTable) -> Floats:
    if "ratio" in recipe:
        above, below = map(table.numbers, recipe["ratio"])
        values = above / np.where(below == 0, np.nan, below)
    elif "mean" in recipe:
        parts = pd.DataFrame({column: table.numbers(column) for column in recipe["mean"]})
        values = parts.mean(axis="columns").to_numpy()
    elif "levels" in recipe:
        values = table.ranks(name, recipe["levels"])
    elif recipe.get("date") == "yymm":
        values = _months_since_1900(table, name)
    else:
        values = table.numbers(name)
    return np.where(np.isnan(values), recipe.get("missing", np.nan), values)


def _months_since_1900(table: TextTable, column: str) -> Floats:
    yymm = table.numbers(column)
    unknown = np.isnan(yymm) | (yymm == 0)
    year, month = np.divmod(yymm, 100)
    table.require(
        unknown | (np.isin(year, range(100)) & np.isin(month, range(1, 13))),
        column,
        "which is not a date as YYMM. Correct it, or put 0 for unknown.",
    )
    return np.where(unknown, np.nan, 12 * year + month - 1)
