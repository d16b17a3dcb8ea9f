"""What a run starts from: the definition with its changes, its files, and the training data."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from oddsmith.asking import Answer, Doubts, Question, Unsettled, with_values
from oddsmith.campaign.assumptions import (
    ask_about_rate,
    ask_if_stale,
    next_day_question,
    past_day_question,
)
from oddsmith.campaign.folder import LISTS, MAIL_FILES, is_among
from oddsmith.campaign.lists import KeptList, Lists
from oddsmith.campaign.log_scoring import log_keys
from oddsmith.campaign.mailing import Prospects
from oddsmith.campaign.money.ledger import ByColumn
from oddsmith.campaign.panel import build_panel, days_of, read_logs
from oddsmith.campaign.screening import files_of, rules_of, screen
from oddsmith.campaign.uplift import LetterEffect, compare_letters
from oddsmith.data.arms import had_other_letter, mailed_of
from oddsmith.data.columns import Recipe, describe_columns, kind_of
from oddsmith.data.dataset import (
    Cells,
    Dataset,
    Layout,
    is_results,
    map_to_numbers,
    select_columns,
    warn_of_another_sum,
)
from oddsmith.data.definition import (
    DataFile,
    Definition,
    check_mailing_days,
    do_not_mail_role,
    is_do_not_mail,
)
from oddsmith.data.locating import locate
from oddsmith.data.splits import assign_parts, is_held_out
from oddsmith.errors import InputError
from oddsmith.files.atomic import StrPath
from oddsmith.files.fingerprint import sha256
from oddsmith.files.validation import validate
from oddsmith.tables.text_table import TextTable

logger = logging.getLogger(__name__)

# It ends the role of a do-not-mail list that was given for one run.
FURTHER = "_further"

# A search calibrates by cross-fitting, so this share decides nothing but how few rows are too few.
_CALIBRATION_SHARE = 0.3
# Two files in which this share of the gifts agree, by donor and amount, are of one mailing.
_SAME_GIFTS = 0.9


@dataclass(frozen=True, kw_only=True)
class Inputs:
    """`data` is the training data with its test rows marked, and `folds` are its other splits."""

    data: Dataset
    folds: list[Dataset]
    prospects: Prospects | None
    # If the control column names several letters.
    letters: list[LetterEffect]
    # For a campaign from a log, as `Campaign` keeps it.
    log: dict[str, Any] | None = None
    # What became of the lines of any logs, and of the sent lists.
    notes: list[str]
    warnings: list[str]


def with_changes(
    definition: Definition,
    *,
    gifts: StrPath | None,
    as_of: str | None,
    letter: str | None,
    past_as_of: str | None = None,
    keep: ByColumn | None = None,
    leave_out: ByColumn | None = None,
    hold_back: ByColumn | None = None,
    may_mail: ByColumn | None = None,
    **keys: float | str | None,
) -> Definition:
    """`gifts` is another export of the log, `as_of` the next mailing's day, and `past_as_of` the
    `as_of` of the past table or of the log.
    """
    files: dict[str, object] = dict(definition.files)
    changes: dict[str, object] = {key: value for key, value in keys.items() if value is not None}
    if "cost" in changes and definition.cost_column:
        raise InputError(
            f'A cost for every letter would change nothing, since "{definition.cost_column}" '
            'gives each person\'s own. Take "cost_column" out of the definition first.'
        )
    if keep or leave_out:
        if not definition.has_logs:
            raise InputError(f'"{definition.name}" has no log of gifts to keep or leave lines of.')
        own = {"keep": definition.keep, "leave_out": definition.leave_out}
        changes |= with_values(own, keep=keep, leave_out=leave_out)
    own = {"hold_back": definition.hold_back, "may_mail": definition.may_mail}
    changes |= with_values(own, hold_back=hold_back, may_mail=may_mail)
    if "response_rate" in changes and definition.has_logs:
        raise InputError(f'"{definition.name}" has a log of gifts, which needs no response rate.')
    if letter is not None:
        if not definition.control:
            raise InputError(f'"{definition.name}" has no "control" column to name its letters.')
        changes["control"] = dict(definition.control) | {"letter": letter}
    if gifts is not None:
        if not definition.has_logs:
            raise InputError(f'"{definition.name}" has no log of gifts for {gifts} to replace.')
        if not Path(gifts).is_file():
            raise InputError(f"{gifts} is not a file. Check the path.")
        # The day, the sums and the totals were those of the earlier export.
        kept = definition.files["gifts"].model_dump(
            exclude_defaults=True, exclude={"as_of", "sha256", "expect"}
        )
        files["gifts"] = kept | {"names": [str(Path(gifts).resolve())]}
    for role in {"gifts", "train", "test"} & files.keys() if past_as_of else ():
        files[role] = DataFile.model_validate(files[role]).recorded() | {"as_of": past_as_of}
    if as_of is not None and definition.has_logs:
        changes["next_mailing"] = as_of
    elif as_of is not None:
        if "prospects" not in files:
            raise InputError(f'The day {as_of} is of no use: "{definition.name}" has no prospects.')
        files["prospects"] = definition.files["prospects"].recorded() | {"as_of": as_of}
    given = {key: value for key, value in definition if value is not None}
    return validate(Definition, given | changes | {"files": files}, "Settings")


def find_files(
    definition: Definition, data_dir: StrPath | None, *, offline: bool
) -> dict[str, str]:
    """Each role's file. One that is missing is downloaded, if the definition names mirrors."""
    if data_dir is not None and not Path(data_dir).is_dir():
        raise InputError(f"{data_dir} is not a folder. Check the path.")
    files = locate(definition, data_dir=data_dir)
    for choice in files.choices:
        logger.warning("%s", choice)
    for role, urls in files.downloads.items():
        if offline:
            raise InputError(
                f'The {role} file of "{definition.name}" is missing, and offline is on. Put '
                f"{definition.files[role].names[0]} in {definition.folder}."
            )
        from oddsmith.data.download import download_role  # few runs need its HTTP libraries

        download_role(definition, role, urls, Path(files.paths[role]))
    return files.paths


def with_do_not_mail(
    definition: Definition,
    paths: Mapping[str, str],
    lists: Lists,
    further: StrPath | Sequence[StrPath] | None,
) -> tuple[Definition, dict[str, str]]:
    """Add `further` lists of people to hold back.

    They stand in for any that is the folder's own mail file, which this run will replace.
    """
    files, paths = dict(definition.files), dict(paths)
    given = [further] if isinstance(further, str | PathLike) else list(further or [])
    ours = [lists.folder / name for name in MAIL_FILES.values()]
    doomed = [role for role in paths if is_do_not_mail(role) and is_among(Path(paths[role]), ours)]
    lasting = [str(path) for path in given if not is_among(Path(path), ours)]
    lost = [str(path) for path in given if str(path) not in lasting]
    if lost := lost or ([] if lasting else [paths[role] for role in doomed]):
        if not (current := lists.current):
            raise InputError(f"{lost[0]} is replaced by every run. Copy it, and name the copy.")
        kept = str(lists.folder / LISTS / str(current.number) / MAIL_FILES["csv"])
        meaning = f"Yes, use the kept copy of list {current.number}"
        raise Unsettled(
            Question(
                f"{lost[0]} is a do-not-mail list, but every run replaces it. "
                "Is this a further wave, without the people in that file?",
                (Answer(meaning, "do_not_mail", [*lasting, kept] if lasting else kept),),
            )
        )
    if lasting and not definition.id:
        raise InputError(f'To hold back those in {lasting[0]}, "{definition.name}" needs an "id".')
    for role in doomed:
        del files[role], paths[role]
    for number, path in enumerate(lasting, 1):
        role = do_not_mail_role(number) + FURTHER
        files[role], paths[role] = DataFile(names=[path]), path
    return definition.model_copy(update={"files": files}), paths


def read_inputs(
    definition: Definition,
    paths: Mapping[str, str],
    seed: int,
    folds: int,
    sent: Sequence[KeptList] = (),
) -> Inputs:
    """Every file is read here, so that a fault in one shows before the long fit."""
    panel, doubts, rules = None, Doubts(), rules_of(definition)
    definition, dropped = _without_marks(definition)
    if definition.has_logs:
        with doubts:
            logs = read_logs(definition, paths, sent, rules)
            ask_if_stale(logs.gifts.name, *days_of(logs.gifts, definition))
        _settle(doubts, definition, paths)
        panel = build_panel(logs, definition, seed)
        people, cells, notes = panel.people, panel.cells, panel.notes
    else:
        people, cells, notes = _read_tables(definition, paths, sent)
        _ask_about_table(definition, people, cells, doubts)
        _settle(doubts, definition, paths)
        check_mailing_days(definition, definition.name)
    letters = compare_letters(people)
    if definition.control and definition.control.letter is not None:
        people, cells = _for_letter(people, cells, str(definition.control.letter))
    is_training = ~is_held_out(people, definition.test_share, seed)
    data = map_to_numbers(people, cells, describe_columns(definition.recipes), is_training)
    del cells  # as text they are larger than the features, and the prospects' are still to come
    shares = {"test_share": definition.test_share, "calibration_share": _CALIBRATION_SHARE}
    whole, *parts = (
        data.subset(assign_parts(people, **shares, seed=seed, fold=fold, test_seed=seed))
        for fold in (None, *((number, folds) for number in range(1, folds + 1)))
    )
    prospects = None
    if panel:
        prospects = Prospects.of_panel(panel, definition, paths, data.columns)
    elif "prospects" in paths:
        prospects = Prospects.read(definition, paths, data.columns)
    return Inputs(
        data=whole,
        folds=parts,
        prospects=prospects,
        letters=letters,
        notes=[*notes, *dropped],
        log=log_keys(definition) if panel else None,
        warnings=panel.warnings if panel else [],
    )


def _settle(doubts: Doubts, definition: Definition, paths: Mapping[str, str]) -> None:
    """If the run is to stop anyway, the questions about its people are put now too."""
    if doubts.questions:
        with doubts:
            screen(files_of(definition, paths), rules_of(definition), definition.id)
    doubts.settle()


def _ask_about_table(
    definition: Definition, people: pd.DataFrame, cells: Cells, doubts: Doubts
) -> None:
    files, past = definition.files, people[people["source"] == "train"]
    name, responded = str(past["file"].iloc[0]), past["label"][mailed_of(past)]
    if not (definition.weight or definition.response_rate):
        with doubts:
            ask_about_rate(name, int(responded.sum()), len(responded))
    if "prospects" not in files or (files["train"].as_of and files["prospects"].as_of):
        return
    table = TextTable(name, cells.table)
    dates = [
        each.source
        for each in describe_columns(definition.recipes)
        if each.recipe.date or (each.recipe == Recipe() and kind_of(table, each.source) == "date")
    ]
    if dates and not files["train"].as_of:
        doubts.add(past_day_question(name, dates, "past_as_of"))
    if dates and not files["prospects"].as_of:
        doubts.add(next_day_question(files["prospects"].names[0]))


def _without_marks(definition: Definition) -> tuple[Definition, list[str]]:
    """A mark such as Deceased is of today, so among past rows it would give the answer away."""
    rules = rules_of(definition)
    marks = [name for each in definition.recipes.values() for name in each if rules.is_mark(name)]
    recipes = {
        role: {name: recipe for name, recipe in each.items() if name not in marks}
        for role, each in definition.recipes.items()
    }
    if marks and not recipes["features"]:
        raise InputError(f'"{marks[0]}" says who must not be mailed. Give other "features".')
    notes = [f'"{name}" says who must not be mailed, so it is no feature.' for name in marks]
    return definition.model_copy(update=recipes), list(dict.fromkeys(notes))


def _read_tables(
    definition: Definition, paths: Mapping[str, str], sent: Sequence[KeptList]
) -> tuple[pd.DataFrame, Cells, list[str]]:
    """The definition's past, and then the results of each sent list that it does not hold yet."""
    roles = [role for role in ("train", "test", "test_labels") if role in paths]
    tables = {role: paths[role] for role in [*roles, *filter(is_results, definition.files)]}
    layout, described = Layout.of(definition.layout), definition.reading(*tables)
    people, cells = select_columns(tables, layout, definition.columns, described)
    for role in (role for role in tables if definition.files[role].sha256):
        warn_of_another_sum(paths[role], sha256(paths[role]), described[role])
    notes, named = [], dict(tables)
    for kept in sent:
        if obstacle := _obstacle(kept, definition, people, named):
            notes.append(f"Nothing more is learnt from list {kept.number}, because {obstacle}.")
        else:
            role = f"results of list {kept.number}"
            tables[role], described[role] = str(kept.results), {"as_of": kept.forecast.day}
            notes.append(f"The fit learns from the results of list {kept.number}.")
    if tables != named:
        people, cells = select_columns(tables, layout, definition.columns, described)
    return people, cells, notes


def _obstacle(
    kept: KeptList, definition: Definition, people: pd.DataFrame, tables: Mapping[str, str]
) -> str:
    """Why a sent list's results cannot join the `people` of these `tables`, if they cannot."""
    keys, prospects = kept.forecast.definition, definition.files.get("prospects")
    if not (kept.results and kept.results.is_file()):
        return "it has no review yet"
    if prospects and prospects.as_of and (kept.forecast.day or "") >= prospects.as_of:
        return "it is not of an earlier mailing"
    is_dated = bool(definition.files["train"].as_of)
    if (
        not set(definition.columns) <= set(kept.record.features)
        or (keys.id, keys.label, keys.gift) != (definition.id, definition.label, definition.gift)
        or (is_dated and not kept.forecast.day)
    ):
        return "its record lacks a column or a day that the definition needs"
    if sha256(kept.results) in map(sha256, tables.values()):
        return "the definition names its results already"
    if definition.id:
        plain = Layout(keys.label, keys.gift, keys.id, definition.value, definition.margin)
        ours = _gifts_in(select_columns({"train": str(kept.results)}, plain, [], {})[0])
        for name, rows in people.groupby("file"):
            named = _gifts_in(rows)
            if len(ours & named) >= _SAME_GIFTS * max(min(len(ours), len(named)), 1):
                return f"{name} holds its gifts already"
    return ""


def _gifts_in(people: pd.DataFrame) -> set[tuple[str, float]]:
    donors = people[people["label"]]
    return set(zip(donors["id"].str.strip(), donors["gift"].round(2), strict=True))


def _for_letter(people: pd.DataFrame, cells: Cells, letter: str) -> tuple[pd.DataFrame, Cells]:
    """Without those who were sent another letter."""
    kept = ~had_other_letter(people, letter)
    people = people[kept].drop(columns="person").reset_index(drop=True).reset_index(names="person")
    return people, replace(cells, table=cells.table[kept].reset_index(drop=True))
