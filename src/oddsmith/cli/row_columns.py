"""The columns that say more of each row: its weight, and the groups that it belongs to."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd

from oddsmith.arrays import Floats
from oddsmith.cli.terminal import asking
from oddsmith.errors import InputError
from oddsmith.strings import fullmatch
from oddsmith.tables.cells import fold_name
from oddsmith.tables.text_table import TextTable
from oddsmith.weights import WeightKind, settle_kind

_MOSTLY = 0.95


def read_weights(
    table: TextTable, column: str | None, kind: WeightKind | None
) -> tuple[Floats | None, WeightKind | None]:
    """The weights and their kind, which is asked for if they leave it open."""
    if not column:
        if kind:
            raise InputError("--weight-kind describes the column of --weight. Give that too.")
        return None, None
    weights, name = table.amounts(column), f'{table.name}: column "{column}"'
    if not weights.any():
        raise InputError(f"{name} is zero in every row. Give at least one row a positive weight.")
    return weights, asking(partial(settle_kind, weights, name), weight_kind=kind)


def read_groups(table: TextTable, column: str) -> "pd.Series[Any]":
    """Numbers, if the column holds them. Codes such as 007 stay text."""
    text = table.values(column)
    filled = text.dropna()
    is_number = fullmatch(filled, r"\W*\d[\d.,'\s]*([eE][-+]?\d+)?\W*")
    is_code_or_date = fullmatch(filled, r"0\d.*|\d+\.\d+\.\d{4}")
    if is_number.mean() > _MOSTLY and not is_code_or_date.any():
        return pd.Series(table.numbers(column), index=text.index)
    # North and NORTH are one group, under the commoner spelling.
    spellings = filled.value_counts().index
    usual = {fold_name(each): each for each in spellings[::-1]}
    return text.map({each: usual[fold_name(each)] for each in spellings})


def read_known_groups(
    table: TextTable, column: str, levels: Sequence[str] | None
) -> "pd.Series[Any]":
    """As a model learnt the column: numbers, or else text in the spelling of its `levels`."""
    if levels is None:
        return pd.Series(table.numbers(column))
    text, known = table.values(column), {_spelling(each): each for each in levels[::-1]}
    exact = set(levels)
    others = [each for each in text.dropna().unique() if each not in exact]
    respelt = text.map({each: known.get(_spelling(each), each) for each in others})
    return text.mask(respelt.notna(), respelt)


def _spelling(level: str) -> str:
    """A gap makes a program write the codes 1 and 2 as 1.0 and 2.0."""
    return re.sub(r"^(\d+)[.,]0$", r"\1", fold_name(level))
