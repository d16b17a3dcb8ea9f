"""What each of a model's columns is for, and how it is made from a file's cells."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from oddsmith.arrays import Floats, Ints
from oddsmith.data.encoding import PREFIX_MARK, prefix_lengths, shared_categories
from oddsmith.tables import dates
from oddsmith.tables.cells import fold_name
from oddsmith.tables.numbers import MARKS, plain_numbers, readings
from oddsmith.tables.text_table import TextTable

# The roles are the keys of a definition that list columns.
ROLES = FEATURES, GIFT_INPUTS, FURTHER_FEATURES = "features", "gift_inputs", "further_features"
OTHER = "(other)"

_ROWS_EXAMINED = 2000
# A date without separators, such as 1012020, has seven digits or more.
_LEAST_DATE = 10**6
_POSTCODE = r"(.*[\W_])?(zip|post(al)?[\W_]?code|zip[\W_]?code)[\W_]?\d?|(mailing|billing|home)zip"
_SYNONYMS = {"true": "yes", "false": "no"}


@dataclass(frozen=True)
class Recipe:
    """A definition's `recipe`. An empty one is a number, once types have been inferred."""

    date: str | None = None
    levels: list[str] | None = None
    categories: list[str] | None = None
    # A code that is not among the categories counts as the longest of these that it starts with.
    prefixes: list[str] | None = None
    ratio: list[str] | None = None
    mean: list[str] | None = None
    missing: float | None = None
    # A relative date counts back from the day of the file's mailing.
    relative: bool = False


@dataclass(frozen=True)
class Column:
    """`name` is unique. It differs from `source` only where one source has two recipes."""

    name: str
    source: str
    roles: list[str]
    recipe: Recipe


def describe_columns(recipes: Mapping[str, Mapping[str, Mapping[str, Any]]]) -> list[Column]:
    """The columns of a definition, from each role's recipes by name."""
    columns: dict[str, Column] = {}
    for role, group in recipes.items():
        for source, options in group.items():
            name, recipe = source, Recipe(**options)
            while name in columns and columns[name].recipe != recipe:
                name += f" ({role})"
            columns.setdefault(name, Column(name, source, [], recipe)).roles.append(role)
    return list(columns.values())


def as_records(columns: Iterable[Column]) -> list[dict[str, Any]]:
    """The columns in JSON's types, without the options that they leave unset."""

    def options(recipe: Recipe) -> dict[str, Any]:
        return {k: v for k, v in asdict(recipe).items() if v is not None and v is not False}

    return [asdict(column) | {"recipe": options(column.recipe)} for column in columns]


def from_records(records: Iterable[dict[str, Any]]) -> list[Column]:
    """The inverse of `as_records`."""
    return [replace(Column(**each), recipe=Recipe(**each["recipe"])) for each in records]


def source_columns(columns: Iterable[Column]) -> list[str]:
    """What a file must hold, each once."""
    read = (each.recipe.ratio or each.recipe.mean or [each.source] for each in columns)
    return list(dict.fromkeys(name for names in read for name in names))


def infer_types(
    columns: Iterable[Column], training: TextTable, people: Ints | None = None
) -> list[Column]:
    """Fill in each empty recipe from the training rows.

    If those have a mailing day, dates become relative, and every later file needs its own.
    A category must be held by ten people, and `people` says who each row is if some have several.
    """

    def inferred(column: Column) -> Recipe:
        recipe = (
            _recipe_for(training, column.source, people)
            if column.recipe == Recipe()
            else column.recipe
        )
        return replace(recipe, relative=bool(recipe.date and training.read_options.as_of))

    return [replace(column, recipe=inferred(column)) for column in columns]


def transform(columns: Sequence[Column], table: TextTable) -> pd.DataFrame:
    """Numbers, with NaN where missing, and categories. Nothing is learnt, so nothing can leak."""
    numeric = [column for column in columns if not column.recipe.categories]
    # One array, unlike hundreds, is never copied to be joined, and is given back whole when freed.
    numbers = np.empty((len(table.cells), len(numeric)), order="F")
    for place, column in enumerate(numeric):
        numbers[:, place] = _numbers(column.recipe, column.source, table)
    X = pd.DataFrame(numbers, columns=[column.name for column in numeric], copy=False)
    for place, column in enumerate(columns):
        if column.recipe.categories:
            X.insert(place, column.name, _categories(column.recipe, column.source, table))
    return X


def plain_cells(
    columns: Iterable[Column], table: TextTable, X: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Their sources, in a form that no option of the reader can change the meaning of.

    Given the `X` of `transform`, its plain numbers are shared, and not read again.
    """
    cells: dict[str, Any] = {}
    for column in columns:
        recipe = column.recipe
        for name in source_columns([column]):
            if recipe.categories or recipe.levels:
                cells[name] = table.text(name).array
            elif recipe.date == "any":
                days, codes = np.unique(table.days(name), return_inverse=True)
                cells.setdefault(name, pd.array(list(map(dates.day_text, days)), "str")[codes])
            elif X is not None and recipe == Recipe():
                cells.setdefault(name, X[column.name].to_numpy())
            else:
                cells.setdefault(name, table.numbers(name))
    return pd.DataFrame(cells, table.cells.index, copy=False)


def kind_of(table: TextTable, column: str) -> str:
    """What most filled cells are: number, date or category. So one typing error changes no kind."""
    if is_postcode(column):
        return "category"
    if table.cells[column].dtype == float:
        return "number"
    cells = table.cells[column]
    plain = plain_numbers(_sample(cells[cells != ""]))
    if plain is not None and (np.abs(plain) < _LEAST_DATE).all():
        return "number"
    if (sample := _sample(table.values(column).dropna())).empty:
        return "number"
    days = dates.readings(sample).notna().any(axis="columns").mean()
    numbers = readings(sample)[list(MARKS)].notna().any(axis="columns").mean()
    # 20200413 is both, but only a column of dates has a valid day in nearly every cell.
    if numbers >= 0.5:
        return "date" if days >= 0.95 else "number"
    return "date" if days >= 0.5 else "category"


def is_postcode(column: str) -> bool:
    """By its name. Its digits are then a code, and no quantity."""
    return bool(re.fullmatch(_POSTCODE, fold_name(column)))


def category_word(text: str) -> str:
    """One spelling for a category, whatever its letter case and spaces."""
    return _SYNONYMS.get(fold_name(text), fold_name(text))


def category_words(table: TextTable, column: str) -> "pd.Series[str]":
    """That spelling for each cell."""
    text = table.text(column)
    return text.map({typed: category_word(typed) for typed in text.unique()})


def _sample(cells: "pd.Series[str]") -> "pd.Series[str]":
    return cells.iloc[:: len(cells) // _ROWS_EXAMINED + 1]


def _recipe_for(training: TextTable, column: str, people: Ints | None) -> Recipe:
    kind = kind_of(training, column)
    if kind != "category":
        return Recipe(date="any" if kind == "date" else None)
    words = category_words(training, column)
    categories, prefixes = shared_categories(words, people), list[str]()
    rare = words.mask(words.isin(categories))
    for length in reversed(prefix_lengths(words)):
        shared = shared_categories(rare.mask(rare.str.len() < length), people, length)
        prefixes, rare = prefixes + shared, rare.mask(rare.str[:length].isin(shared))
    return Recipe(categories=sorted(categories) or [OTHER], prefixes=sorted(prefixes) or None)


def _categories(recipe: Recipe, column: str, table: TextTable) -> "pd.Series[str]":
    known = recipe.categories or []
    codes, typed = table.text(column).factorize(use_na_sentinel=False)
    marked = {prefix: prefix + PREFIX_MARK for prefix in recipe.prefixes or []}
    categories = list(dict.fromkeys([*known, *marked.values(), OTHER]))
    by_word = {category_word(category): category for category in known}

    def category(word: str) -> str:
        prefixes = (word[:end] for end in range(len(word), 0, -1) if marked)
        return by_word.get(word, next((marked[p] for p in prefixes if p in marked), OTHER))

    found = pd.Categorical([category(category_word(each)) for each in typed], categories)
    return pd.Series(found.take(codes))


def _numbers(recipe: Recipe, column: str, table: TextTable) -> Floats:
    if recipe.ratio:
        above, below = map(table.numbers, recipe.ratio)
        values = above / np.where(below == 0, np.nan, below)
    elif recipe.mean:
        parts = pd.DataFrame({name: table.numbers(name) for name in recipe.mean})
        values = parts.mean(axis="columns").to_numpy()
    elif recipe.levels:
        values = table.ranks(column, recipe.levels)
    elif recipe.date == "yymm":
        values = _months_since_1900(table, column)
    elif recipe.date:
        values = table.months(column)
    else:
        values = table.numbers(column)
    if recipe.relative:
        values = table.mailing_month() - values
    return values if recipe.missing is None else np.nan_to_num(values, nan=recipe.missing)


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
