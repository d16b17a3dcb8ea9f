import numpy as np
import pandas as pd
import pytest

from oddsmith.data.columns import (
    as_records,
    describe_columns,
    from_records,
    infer_types,
    kind_of,
    transform,
)
from oddsmith.errors import InputError
from oddsmith.tables.text_table import TextTable


def typed(**cells):
    return TextTable("donors.csv", pd.DataFrame(cells).rename(lambda row: row + 2))


def mapped(recipe, **cells):
    return transform(describe_columns({"features": {"a": recipe}}), typed(**cells))["a"].to_numpy()


def test_categories_ignore_case_and_spaces_and_new_ones_count_as_other():
    found = mapped({"categories": ["NA", "yes", "\xe9"]}, a=["na ", "TRUE", "E\u0301", "new"])
    assert found.tolist() == ["NA", "yes", "\xe9", "(other)"]


def test_one_column_may_have_two_roles_and_two_recipes():
    recipes = {"features": {"a": {"missing": 0}, "b": {}}, "gift_inputs": {"a": {}, "b": {}}}
    table = typed(a=["", "3"], b=["x", "y"])
    columns = infer_types(describe_columns(recipes), table)
    assert [each.roles for each in columns] == [["features"], list(recipes), ["gift_inputs"]]
    np.testing.assert_array_equal(transform(columns, table).iloc[:, [0, 2]], [[0, np.nan], [3, 3]])
    assert from_records(as_records(columns)) == columns


def test_dates_count_in_months_and_zero_is_unknown():
    months = mapped({"date": "yymm"}, a=["9512", "9601", "9701", "0", " "])
    np.testing.assert_array_equal(months - months[0], [0, 1, 13, np.nan, np.nan])


@pytest.mark.parametrize(
    ("recipe", "cells", "expected"),
    [
        ({"missing": 0}, {"a": ["3", " ", ".", ""]}, [3, 0, 0, 0]),
        ({"levels": ["", "X"]}, {"a": [" ", "X", ""]}, [1, 2, 1]),
        ({"levels": ["D", "E"]}, {"a": ["E", ""]}, [2, np.nan]),
        ({"ratio": ["b", "c"]}, {"b": ["1", "1"], "c": ["4", "0"]}, [0.25, np.nan]),
        (
            {"mean": ["b", "c"], "missing": 0},
            {"b": ["5", "5", ""], "c": ["10", "", ""]},
            [7.5, 5, 0],
        ),
    ],
)
def test_recipes_give_hand_worked_values(recipe, cells, expected):
    np.testing.assert_array_equal(mapped(recipe, **cells), expected)


@pytest.mark.parametrize(
    ("recipe", "good", "bad"),
    [({"date": "yymm"}, "9512", bad) for bad in ("9513", "9500", "199501", "9501.5", "-101")]
    + [({"levels": ["D"]}, "D", "Z")],
)
def test_a_value_outside_its_recipe_is_named(recipe, good, bad):
    with pytest.raises(InputError, match=f'donors.csv, row 3: column "a" holds "{bad}"'):
        mapped(recipe, a=[good, bad])


def test_a_category_is_stored_only_if_ten_people_hold_it():
    table = typed(a=["often"] * 10 + ["nine"] * 9 + ["one donor's"] * 12)
    columns = describe_columns({"features": {"a": {}}})
    (found,) = infer_types(columns, table, people=np.minimum(np.arange(31), 19))
    assert found.recipe.categories == ["often"]
    (found,) = infer_types(columns, typed(a=["rare", "rarer"]))
    assert transform([found], table)["a"].unique().tolist() == ["(other)"]


def test_a_rare_postcode_counts_as_its_longest_prefix_that_ten_people_share():
    codes = ["02139"] * 10 + [f"021{n:02}" for n in range(30)] + [f"9{n:02}00" for n in range(40)]
    columns = infer_types(describe_columns({"features": {"ZIP": {}}}), typed(ZIP=codes))
    columns = from_records(as_records(columns))
    found = transform(columns, typed(ZIP=["02139", "02177", "91999", "55555"]))["ZIP"]
    assert found.tolist() == ["02139", "02…", "91…", "(other)"]


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["12", "", "-3.5"], "number"),
        (["20200413", "", "20211231"], "date"),
        (["1012020", "31122021"], "date"),
        (["20200413", "20209999"], "number"),
        (["", "", "k12", "k13", "7"], "category"),
        (["NA", "nan", "4"], "number"),
    ],
)
def test_digits_are_a_date_only_where_nearly_all_of_them_can_be(cells, kind):
    assert kind_of(typed(a=cells), "a") == kind
