"""Map columns to numbers, row by row. Nothing is learnt here, so nothing can leak."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from oddsmith.arrays import Floats
from oddsmith.columns import about_people, indicator
from oddsmith.datasets.selection import as_typed
from oddsmith.features.kinds import category_word, category_words
from oddsmith.features.recipes import Recipe
from oddsmith.files.text_table import TextTable

OTHER = "(other)"


def map_to_numbers(
    people: pd.DataFrame, recipes: Mapping[str, Mapping[str, Recipe]]
) -> pd.DataFrame:
    """Replace the columns as typed by numbers. `recipes` is keyed by the mark that they get."""
    mapped = []
    for source, rows in people.groupby("source", sort=False):
        mapped.append(about_people(rows, **follow_all(recipes, as_typed(people, str(source)))))
    numbers = pd.concat(mapped, ignore_index=True)
    numbers.attrs = {}
    return numbers


def follow_all(recipes: Mapping[str, Mapping[str, Recipe]], table: TextTable) -> dict[str, Floats]:
    """Each number under its marked name. Missing values are NaN."""
    numbers: dict[str, Floats] = {}
    for mark, group in recipes.items():
        for name, recipe in group.items():
            if "categories" in recipe:
                indicators = _indicators(recipe["categories"], name, table)
                numbers |= {
                    mark + indicator(name, level): is_it for level, is_it in indicators.items()
                }
            else:
                numbers[mark + name] = _follow(recipe, name, table)
    return numbers


def _indicators(categories: Sequence[str], column: str, table: TextTable) -> dict[str, Floats]:
    """A column of 0 and 1 for each category, and one for all others."""
    words = category_words(table, column)
    known = {level: np.where(words == category_word(level), 1.0, 0.0) for level in categories}
    return known | {OTHER: 1 - np.sum(list(known.values()), axis=0)}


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
    elif "date" in recipe:
        values = table.months(name)
    else:
        values = table.numbers(name)
    if recipe.get("relative"):
        values = table.mailing_month() - values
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
