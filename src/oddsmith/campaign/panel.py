"""From logs to past mailings, with a row for each person in each, and to the prospects."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from oddsmith.arrays import Ints
from oddsmith.campaign.features import PHRASES, history, income_between, is_known
from oddsmith.campaign.lists import KeptList, letters_sent
from oddsmith.campaign.logs import (
    POSTING_DAYS,
    Gifts,
    LogLayout,
    letters_among,
    mailing_days,
    read_contacts,
    read_gifts,
)
from oddsmith.campaign.marks import Marks, Rules
from oddsmith.campaign.projection import arrival_curve
from oddsmith.data.arms import LETTER, arms_of_groups
from oddsmith.data.columns import describe_columns, infer_types, plain_cells, source_columns
from oddsmith.data.dataset import Cells, Source, is_results, require_unique_ids
from oddsmith.data.definition import Definition
from oddsmith.data.ids import assign_ids, no_ids
from oddsmith.errors import InputError
from oddsmith.strings import STRING
from oddsmith.tables.dates import day_of, day_text
from oddsmith.tables.reading import read_columns

MOST_MAILINGS = 12
# Past this many rows over all mailings, a fit gets slower and hardly better.
MOST_ROWS = 400_000

_ROWS_NAMED = 10


@dataclass(frozen=True)
class Logs:
    """`features` and `contact_fields` are from the people table, whose ids come first."""

    gifts: Gifts
    contacts: pd.DataFrame | None
    results: pd.DataFrame | None
    features: pd.DataFrame
    contact_fields: pd.DataFrame | None
    notes: list[str]

    @cached_property
    def letters(self) -> pd.DataFrame | None:
        if self.contacts is None:
            return None
        return letters_among(pd.concat([self.contacts, self.results]))

    def cells_on(self, day: int, window: int, person: Ints | None) -> pd.DataFrame:
        """The features of these people, or else of all who were known by then."""
        features = history(self.gifts, day, window, self.letters)
        features = features[is_known(features)] if person is None else features.loc[person]
        further = self.features.reindex(features.index)
        return features.join(
            further.fillna(dict.fromkeys(further.select_dtypes([object, STRING]), ""))
        )


@dataclass(frozen=True, kw_only=True)
class Panel:
    """`people` and `cells` are as `select_columns` gives them.

    The `prospects` have those columns too, and `contact_fields` their id and the cells to carry.
    """

    people: pd.DataFrame
    cells: Cells
    prospects: pd.DataFrame
    contact_fields: pd.DataFrame
    next_mailing: str
    marks: Marks | None
    # As `arrival_curve` gives them.
    arrivals: list[list[float]]
    notes: list[str]
    warnings: list[str]


def past_rows(
    definition: Definition, paths: Mapping[str, str], seed: int
) -> tuple[pd.DataFrame, Cells]:
    """The people and cells of a log's past mailings, as `select_columns` gives a table's."""
    panel = build_panel(read_logs(definition, paths), definition, seed)
    return panel.people, panel.cells


def read_logs(
    definition: Definition,
    paths: Mapping[str, str],
    sent: Sequence[KeptList] = (),
    rules: Rules | None = None,
) -> Logs:
    """Each person has one position, whichever files name them.

    The `sent` lists of earlier mailings join the results, and win over any other account of them.
    With `rules`, the gifts come with their marks.
    """
    files = definition.files
    ids, features, contact_fields = no_ids(), pd.DataFrame(), None
    if "people" in files:
        ids, features, contact_fields = _read_people(definition, Path(paths["people"]))
    key, date = _id_and_date(definition, "gifts")
    columns = key, date, definition.gift, definition.quantity
    layout = LogLayout(*columns, definition.leave_out, keep=definition.keep, rules=rules)
    gifts = read_gifts(Path(paths["gifts"]), layout, files["gifts"].options, ids)
    ids, notes, lines = gifts.ids, [gifts.summary], {}
    for role in (role for role in files if role == "contacts" or is_results(role)):
        key, date = _id_and_date(definition, role)
        lines[role], ids, note = read_contacts(
            Path(paths[role]),
            files[role].options,
            ids,
            key=key,
            date=date,
            control=definition.control,
            is_results=is_results(role),
        )
        notes.append(note)
    contacts = lines.pop("contacts", None)
    upcoming = day_text(days_of(gifts, definition)[1])
    if sent := [each for each in sent if each.day and max(each.day, each.mailing) < upcoming]:
        letters = letters_sent(sent)
        person, ids = assign_ids(letters["id"], ids)
        ours = arms_of_groups(letters["group"]).assign(person=person, day=letters["day"])
        days = [day_of(day, "day") for e in sent for day in (e.day, e.forecast.day) if day]
        lines = {role: each[~_is_near(each["day"], days)] for role, each in lines.items()}
        lines["sent"] = ours
        contacts = _without_repeats(contacts, ours, days)
        numbers = ", ".join(str(each.number) for each in sent)
        notes.append(
            f"Who was mailed and who was held out is taken from the sent lists: {numbers}."
        )
    results = pd.concat(lines.values()) if lines else None
    for _, mailing in results.groupby("day") if results is not None else ():
        contacts = _without_repeats(contacts, mailing, [mailing["day"].iloc[0]])
    return Logs(replace(gifts, ids=ids), contacts, results, features, contact_fields, notes)


def build_panel(logs: Logs, definition: Definition, seed: int) -> Panel:
    """The latest mailing is the test. The log's `as_of` is the last day that it covers."""
    gifts, window, notes, warnings = logs.gifts, definition.window_days, [*logs.notes], []
    end, upcoming = days_of(gifts, definition)
    mailings = dict(_mailings(logs, definition.mailings))
    closed = [day for day in mailings if day + window <= min(end + 1, upcoming)]
    if still_open := [day_text(day) for day in mailings if day not in closed]:
        warnings.append(
            f"The mailing of {', '.join(still_open)} is left out, because its {window} days had "
            f"not ended by {day_text(min(end, upcoming - 1))}."
        )
    if not closed:
        raise InputError(
            f"{gifts.name} ends on {day_text(end)}, and has no mailing whose {window} days were "
            'over by then and before the next. Give earlier "mailings", or fewer "window_days".'
        )
    if len(closed) > MOST_MAILINGS:
        notes.append(f"Of the {len(closed)} past mailings, the latest {MOST_MAILINGS} are used.")
    used = closed[-MOST_MAILINGS:]
    if assumed := [day_text(day) for day in used if mailings[day] is None]:
        which = "a past mailing" if len(assumed) == len(used) else ", ".join(assumed)
        notes.append(
            f"There is no contact history, so everyone who had given before {which} is "
            "assumed to have been mailed."
        )

    people, cells, arrivals = [], [], []
    for day in used:
        reached = mailings[day]
        features = logs.cells_on(day, window, None if reached is None else reached.index.to_numpy())
        if features.empty:
            raise InputError(
                f"{gifts.name} has no gift before the mailing of {day_text(day)}, so nobody is "
                'known to have got it. Take it out of "mailings".'
            )
        ends = _ends(len(gifts.ids), day, window, mailings)
        outcomes = _outcomes(gifts, features.index.to_numpy(), day, ends, reached)
        mailed = np.bincount(outcomes.index[outcomes["mailed"]], minlength=len(ends)) > 0
        arrivals.append(arrival_curve(gifts, mailed, day, ends, window))
        people.append(_sampled(outcomes, MOST_ROWS // len(used), seed))
        people[-1]["rows"] = _rows_of(gifts, day, ends).reindex(people[-1].index, fill_value="")
        cells.append(features.loc[people[-1].index])
    if any("weight" in each for each in people):
        notes.append(
            f"The model learns from a random sample of {sum(map(len, people)):,} past recipients, "
            "weighted to stand for all."
        )
    prospects, contact_fields, about = prospects_of(logs, definition)
    notes += about
    rows, all_cells = _joined(people, cells, gifts.name)
    rows["gift"] *= definition.margin
    return Panel(
        people=rows,
        cells=all_cells,
        prospects=prospects,
        contact_fields=contact_fields,
        next_mailing=day_text(upcoming),
        marks=gifts.marks,
        arrivals=list(filter(None, arrivals)),
        notes=notes,
        warnings=warnings,
    )


def prospects_of(
    logs: Logs, definition: Definition
) -> tuple[pd.DataFrame, pd.DataFrame, list[str]]:
    """Their features on the day of the next mailing, their contact fields, and who is not one."""
    gifts, table, notes = logs.gifts, logs.contact_fields, []
    everyone = None if table is None or logs.letters is None else np.arange(len(table))
    prospects = logs.cells_on(days_of(gifts, definition)[1], definition.window_days, everyone)
    addressed = gifts.ids.to_frame(definition.id) if table is None else table
    if strangers := len(gifts.ids) - len(addressed):
        notes.append(f"{strangers:,} people are not in the people table, and so are no prospects.")
    prospects = prospects[prospects.index < len(addressed)]
    if prospects.empty:
        raise InputError(
            f"Nobody {'' if table is None else 'in the people table '}has a gift in {gifts.name} "
            'before the next mailing. Check its day, and that "id" names the same ids throughout.'
        )
    if newcomers := len(addressed) - len(prospects):
        notes.append(
            f"{newcomers:,} people had not given by the next mailing, and are no prospects."
        )
    return prospects, addressed.iloc[prospects.index], notes


def days_of(gifts: Gifts, definition: Definition) -> tuple[int, int]:
    """The last day that the log covers, and that of the next mailing."""
    exported = definition.files["gifts"].as_of
    end = day_of(exported, "as_of") if exported else gifts.last_day
    return end, day_of(definition.next_mailing or day_text(end + 1), "next_mailing")


def _is_near(days: "pd.Series[int]", mailings: Sequence[int]) -> "pd.Series[bool]":
    return days.isin([day + k for day in mailings for k in range(1 - POSTING_DAYS, POSTING_DAYS)])


def _without_repeats(
    contacts: pd.DataFrame | None, known: pd.DataFrame, days: Sequence[int]
) -> pd.DataFrame | None:
    """The CRM may have recorded the letters that are `known` already, a few days apart."""
    if contacts is None:
        return None
    was_mailed = contacts["person"].isin(known["person"][known["mailed"]])
    return contacts[~(was_mailed & _is_near(contacts["day"], days))]


def _id_and_date(definition: Definition, role: str) -> tuple[str, str]:
    """A file may have names of its own for these two columns."""
    file = definition.files[role]
    return file.id or str(definition.id), file.date or str(definition.date)


def _read_people(
    definition: Definition, path: Path
) -> tuple["pd.Series[str]", pd.DataFrame, pd.DataFrame]:
    columns = [each for each in describe_columns(definition.recipes) if each.source not in PHRASES]
    key, _ = _id_and_date(definition, "people")
    others = [*definition.carry, *filter(None, [definition.cost_column])]
    wanted = [key, *source_columns(columns), *others]
    table = read_columns(path, wanted, definition.files["people"].options, key=key)
    require_unique_ids(table, key)
    fields = table.cells[list(dict.fromkeys([key, *others]))].rename(columns={key: definition.id})
    if cost := definition.cost_column:
        fields[cost] = table.amounts(cost)
    features = plain_cells(infer_types(columns, table), table)
    return table.text(key), features.reset_index(drop=True), fields.reset_index(drop=True)


def _mailings(logs: Logs, named: list[str]) -> Iterator[tuple[int, pd.DataFrame | None]]:
    """Each mailing's day, in order, with the arms of its people if they are recorded."""
    days = {day_of(text, "mailings") for text in named}
    if logs.contacts is not None and len(logs.contacts) and not named:
        days = set(mailing_days(logs.contacts))
    reviewed = set() if logs.results is None else set(map(int, logs.results["day"].unique()))
    # A mailing that was reviewed may be in the contact history too, a few days later.
    days = {day for day in days if all(abs(day - each) >= POSTING_DAYS for each in reviewed)}
    for day in sorted(days | reviewed):
        lines = logs.results if day in reviewed else logs.contacts
        if lines is not None:
            lines = lines[lines["day"].between(day, day + POSTING_DAYS - 1)]
            lines = lines.sort_values(["person", "mailed"]).drop_duplicates("person", keep="last")
            if lines.empty:
                raise InputError(
                    f"The contact history has no letter in the week from {day_text(day)}. Correct "
                    '"mailings", or leave it out to take the days from that file.'
                )
        arms = ["mailed", "in_trial", LETTER]
        yield day, None if lines is None else lines.set_index("person").filter(arms)


def _ends(people: int, day: int, window: int, mailings: Mapping[int, pd.DataFrame | None]) -> Ints:
    """A person's window ends early at their next mailing, so that no gift counts twice."""
    ends = np.full(people, day + window)
    for later in (each for each in reversed(list(mailings)) if day < each < day + window):
        reached = mailings[later]
        ends[slice(None) if reached is None else reached.index] = later
    return ends


def _outcomes(
    gifts: Gifts, person: Ints, day: int, ends: Ints, reached: pd.DataFrame | None
) -> pd.DataFrame:
    income, row = income_between(gifts, day, ends)
    people = pd.DataFrame(
        {
            "id": gifts.ids.array[person],
            "mailing": day_text(day),
            "row": row[person],
            "label": income[person] > 0,
            "gift": income[person],
        },
        person,
    )
    return people.assign(mailed=True, in_trial=True) if reached is None else people.join(reached)


def _rows_of(gifts: Gifts, day: int, ends: Ints) -> "pd.Series[str]":
    """For each person whose income is the sum of several lines, their first rows."""
    gift = np.append(np.arange(len(gifts.day)), gifts.further_rows["gift"])
    lines = pd.Series(np.append(gifts.row, gifts.further_rows["row"]), gifts.person[gift])
    lines = lines[(gifts.day[gift] >= day) & (gifts.day[gift] < ends[gifts.person[gift]])]
    lines = lines[lines.index.duplicated(keep=False)].sort_values()
    place = lines.groupby(level=0).cumcount()
    texts = lines.astype(str).mask(place == _ROWS_NAMED, "...")[place <= _ROWS_NAMED]
    return texts.groupby(level=0).agg(", ".join)


def _sampled(people: pd.DataFrame, most: int, seed: int) -> pd.DataFrame:
    """If there are too many, up to half of `most` from each arm and answer, with their weights."""
    if len(people) <= most:
        return people
    strata = [people["mailed"], people["label"]]
    lots = pd.Series(np.random.default_rng(seed).random(len(people)), people.index).groupby(strata)
    weight = (lots.transform("size") / (most // 2)).clip(lower=1)
    return people.assign(weight=weight)[lots.rank(method="first") <= most // 2]


def _joined(
    people: list[pd.DataFrame], cells: list[pd.DataFrame], name: str
) -> tuple[pd.DataFrame, Cells]:
    rows = pd.concat(people, ignore_index=True)
    is_test = (rows["mailing"] == rows["mailing"].iloc[-1]) & (len(people) > 1)
    rows = rows.assign(source=np.where(is_test, "test", "train"), file=Path(name).name)
    if "weight" in rows:
        rows["weight"] = rows["weight"].fillna(1.0)
    sources = dict.fromkeys(("train", "test"), Source(name))
    return rows.reset_index(names="person"), Cells(pd.concat(cells, ignore_index=True), sources)
