"""Tell numbers, dates and categories apart, for the columns whose recipe does not say."""

import logging
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from oddsmith.features.recipes import Recipe
from oddsmith.files.grid import fold
from oddsmith.files.numbers import MARKS, readings
from oddsmith.files.text_table import TextTable

logger = logging.getLogger(__name__)

MOST_CATEGORIES = 20

_ROWS_EXAMINED = 2000
_SYNONYMS = {"true": "yes", "false": "no"}


def settle_recipes(
    recipes: Mapping[str, Mapping[str, Recipe]], training: TextTable
) -> dict[str, dict[str, Recipe]]:
    """The recipes, with each empty one filled in from the training rows.

    If those have a mailing day, dates become `relative`, and every later file needs its own.
    """

    def settle(name: str, recipe: Recipe) -> Recipe:
        recipe = recipe or _recipe_for(training, name)
        is_relative = "date" in recipe and training.conventions.as_of
        return {**recipe, "relative": True} if is_relative else recipe

    return {
        mark: {name: settle(name, recipe) for name, recipe in group.items()}
        for mark, group in recipes.items()
    }


def kind_of(table: TextTable, column: str) -> str:
    """What most filled cells are: number, date or category. So one typing error changes no kind."""
    filled = table.values(column).dropna()
    sample = filled.iloc[:: len(filled) // _ROWS_EXAMINED + 1]
    if sample.empty:
        return "number"
    months = replace(table, cells=sample.to_frame(column)).date_readings(column)
    dates = np.isfinite(months).any(axis=0).mean()
    numbers = readings(sample)[list(MARKS)].notna().any(axis="columns").mean()
    # 20200413 is both, but only a column of dates has a valid day in nearly every cell.
    if numbers >= 0.5:
        return "date" if dates >= 0.95 else "number"
    return "date" if dates >= 0.5 else "category"


def category_word(text: str) -> str:
    """One spelling for a category, whatever its letter case and spaces."""
    return _SYNONYMS.get(fold(text), fold(text))


def category_words(table: TextTable, column: str) -> "pd.Series[str]":
    """That spelling for each cell."""
    text = table.text(column)
    return text.map({typed: category_word(typed) for typed in text.unique()})


def _recipe_for(training: TextTable, column: str) -> Recipe:
    kind = kind_of(training, column)
    if kind != "category":
        return {"date": "any"} if kind == "date" else {}
    counts = category_words(training, column).value_counts().sort_index()
    if len(counts) > MOST_CATEGORIES:
        message = 'Column "%s" has %d categories. All but the commonest %d count as one.'
        logger.warning(message, column, len(counts), MOST_CATEGORIES)
    return {"categories": sorted(counts.nlargest(MOST_CATEGORIES).index)}
