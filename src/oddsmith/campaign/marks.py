"""Columns that say who must not be mailed, such as Deceased or Mail OK, wherever they stand."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache, lru_cache

import pandas as pd
import pyarrow as pa

from oddsmith.asking import Answer, Question, Unsettled, require_by_column
from oddsmith.campaign.vendors import BLANK, mark_words, shown, squeezed, word_of
from oddsmith.errors import InputError
from oddsmith.strings import as_strings, contains
from oddsmith.tables.cells import TEXT, as_texts, fold_name, holds_letters, may_hold_words
from oddsmith.tables.grid import Block
from oddsmith.tables.reading import TableFile

_ROWS_NAMED, _MOST_QUESTIONS, _LONGEST_PHRASE = 3, 12, 6
_DAY = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}.*|(19|20)\d\d(\d{4})?|.*[a-z]{3}.*\b(19|20)\d\d"


class Sense(Enum):
    """What a header says of a yes under it. A doubtful one may be about something else."""

    STOP = auto()
    ALLOW = auto()
    DOUBTFUL_STOP = auto()
    DOUBTFUL_ALLOW = auto()
    # Such as Mail, which may as well hold addresses. Only a no under it is a doubt.
    BARE = auto()
    # Its values are codes, such as Do Not Call, and no yes or no.
    CODES = auto()
    UNRELATED = auto()
    NONE = auto()


CERTAIN = Sense.STOP, Sense.ALLOW
_REVERSIBLE = Sense.DOUBTFUL_ALLOW, Sense.BARE


@dataclass(frozen=True)
class Rules:
    """The user's word on a column's values, or on a do-not-mail list under its file's name."""

    hold_back: Mapping[str, Sequence[str]] = field(default_factory=dict)
    may_mail: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        require_by_column(self.hold_back, "hold_back")
        require_by_column(self.may_mail, "may_mail")

    def answers(self, name: str) -> dict[str, bool]:
        """Whether each word that is settled under this name holds people back."""
        held, free = (
            {
                _word(value): value
                for each, values in given.items()
                if fold_name(each) == fold_name(name)
                for value in values
            }
            for given in (self.hold_back, self.may_mail)
        )
        if both := sorted(held.keys() & free.keys()):
            raise InputError(
                f'"{held[both[0]]}" under "{name}" is in both "hold_back" and "may_mail". Take it '
                "out of one."
            )
        return dict.fromkeys(held, True) | dict.fromkeys(free, False)

    def is_mark(self, column: str) -> bool:
        """Whether its header says that it holds people back, or hints so and the user agrees."""
        sense = sense_of(column)
        is_hint = sense not in (Sense.NONE, Sense.UNRELATED)
        return sense in CERTAIN or (is_hint and any(self.answers(column).values()))


@dataclass(frozen=True)
class Marks:
    """Whom a file marks: by column, the `value` and the `id` of each such row, by its number.

    A column whose header says what it is for is there even if it marks nobody.
    """

    name: str
    header: list[str]
    columns: dict[str, pd.DataFrame]

    @property
    def rows(self) -> list[int]:
        return sorted({row for cells in self.columns.values() for row in cells.index})

    def as_rules(self) -> dict[str, list[str]]:
        """For a definition's `hold_back`: the ticks that were found under well-known headers."""
        ticks = {
            column: sorted(v for v in cells["value"].unique() if _word(v) in ("yes", "no"))
            for column, cells in self.columns.items()
            if sense_of(column) in CERTAIN
        }
        return {column: values for column, values in ticks.items() if values}


class MarkFinder:
    """Is shown a file block by block, so that a long log is read only once.

    Every column but the `ignored` is searched for words such as Deceased, unless it goes
    `by_header` alone. In a log, a column of codes is about the gift, and is only searched.
    """

    def __init__(
        self,
        source: TableFile,
        rules: Rules,
        key: str | None,
        ignored: Iterable[str] = (),
        *,
        by_header: bool = False,
        is_log: bool = False,
    ) -> None:
        self._source, self._rules, self._key = source, rules, key
        self._cells: dict[int, list[pd.DataFrame]] = defaultdict(list)
        self._filled: set[int] = set()
        self._senses: dict[int, Sense] = {}
        # The columns in which only a telltale phrase counts.
        self._searched: set[int] = set()
        skipped = {*map(fold_name, ignored), fold_name(key or "")}
        for place, name in enumerate(source.header):
            sense, answers = sense_of(name), rules.answers(name)
            if sense is Sense.CODES and is_log:
                sense = Sense.NONE
            if sense in _REVERSIBLE and answers.get("yes"):
                sense = Sense.DOUBTFUL_STOP
            is_idle = sense is Sense.UNRELATED or (by_header and sense is Sense.NONE)
            if any(answers.values()) or not (is_idle or fold_name(name) in skipped):
                self._senses[place] = sense
                if sense is Sense.NONE and not any(answers.values()):
                    self._searched.add(place)

    def read(self) -> "MarkFinder":
        """Show it the whole file."""
        for block in self._source.blocks() if self._senses else ():
            self.see(block)
        return self

    def see(self, block: Block) -> None:
        """Keep the cells that hold someone back, or may."""
        searched = {
            place: as_texts(block[place])
            for place in self._searched
            if may_hold_words(block[place])
        }
        telling = _telling(searched.values())
        for place, sense in self._senses.items():
            if place in self._searched and (place not in searched or telling.empty):
                continue
            answers = self._rules.answers(self._source.header[place])
            read = searched[place] if place in searched else self._source.text(block, place)
            cells = as_strings(read, block.index)
            values = as_strings(cells.unique())
            if place in searched:
                values = values[values.isin(telling)]
            if any(shown(value) != BLANK for value in values):
                self._filled.add(place)
            if notable := [v for v in values if _verdict(v, sense, answers) is not False]:
                found = cells[cells.isin(notable)].map(shown).to_frame("value")
                if self._key:
                    ids = self._source.text(block.loc[found.index], self._source.place(self._key))
                    found["id"] = ids.str.strip()
                self._cells[place].append(found)

    def marks(self, *, doubts_count: bool = False) -> Marks:
        """Raises `Unsettled` about those whom nothing else holds back, unless `doubts_count`."""
        header = [name.strip() for name in self._source.header]
        held: dict[str, pd.DataFrame] = {}
        doubts = {}
        for place, sense in self._senses.items():
            name, answers = header[place], self._rules.answers(header[place])
            # A column with nothing in it withholds no permission.
            parts = self._cells[place] if place in self._filled or answers else []
            cells = pd.concat(parts) if parts else pd.DataFrame({"value": [], "id": []}, dtype=str)
            verdicts = {v: _verdict(v, sense, answers) for v in cells["value"].unique()}
            is_held = cells["value"].isin([v for v in verdicts if verdicts[v] or doubts_count])
            if is_held.any() or sense in CERTAIN or any(answers.values()):
                held[name] = pd.concat([held.get(name, cells[:0]), cells[is_held]])
            doubts[place] = cells[~is_held]
        marks = Marks(self._source.name, header, held)
        rows = marks.rows
        questions = [
            question
            for place, cells in doubts.items()
            for question in self._questions(place, cells.drop(rows, errors="ignore")["value"])
        ]
        if questions:
            raise Unsettled(*questions)
        return marks

    def _questions(self, place: int, cells: "pd.Series[str]") -> Iterable[Question]:
        column, values = self._source.header[place].strip(), sorted(cells.unique())
        for group in [values] if len(values) > _MOST_QUESTIONS else [[each] for each in values]:
            which = f'"{group[0]}"' if len(group) == 1 else f"{len(group):,} unknown values"
            ways = [
                Answer("Yes, hold them back", "hold_back", {column: group}),
                Answer("No, they may be mailed", "may_mail", {column: group}),
            ]
            if self._senses[place] in _REVERSIBLE and _word(group[0]) == "no":
                ways.append(Answer("No, a yes there holds back", "hold_back", {column: ["yes"]}))
            yield Question(
                f"{self._source.name} has {described(cells.index[cells.isin(group)])} with {which} "
                f'under "{column}". Does that mean that they must not be mailed?',
                tuple(ways),
            )


def described(rows: Collection[int]) -> str:
    """How many they are, and where to find them."""
    first, plural = ", ".join(map(str, sorted(rows)[:_ROWS_NAMED])), "s" if len(rows) > 1 else ""
    more = " and more" if len(rows) > _ROWS_NAMED else ""
    return f"{len(rows):,} row{plural} (row{plural} {first}{more})"


@lru_cache(maxsize=10_000)
def sense_of(text: str, *, is_value: bool = False) -> Sense:
    """Of a header or a value: the longest known phrase in it, and what stands beside that.

    A relative in a header is whom the column is about. In a note, they may only have told the news.
    """
    known, words = mark_words(), _words(text)
    is_postal = not known.postal.isdisjoint(words)
    others = known.other_things if is_value else known.other_things | known.relatives
    if others & {*words} or (known.other_channels & {*words} and not is_postal):
        # "Do Not Share or Mail" and "Do Not Contact or Call" are about letters too.
        if "or" not in words:
            return Sense.UNRELATED
        is_first = sense_of(" ".join(words[: words.index("or")])) is Sense.STOP
        return (
            Sense.DOUBTFUL_STOP if is_first or (is_postal and "not" in words) else Sense.UNRELATED
        )
    if "".join(words) in known.unclear_alone:
        return Sense.BARE
    runs = [
        ("".join(words[start : start + size]), {*words[:start], *words[start + size :]})
        for size in range(_LONGEST_PHRASE, 0, -1)
        for start in range(len(words) - size + 1)
    ]
    for phrase, rest in runs:
        if phrase in known.stop:
            return Sense.STOP if rest <= known.fillers else Sense.DOUBTFUL_STOP
        if phrase in known.allow:
            return Sense.ALLOW if rest <= known.fillers else Sense.DOUBTFUL_ALLOW
    for phrases, sense in (
        (known.codes, Sense.CODES),
        (known.unclear_stop, Sense.DOUBTFUL_STOP),
        (known.unclear_allow, Sense.DOUBTFUL_ALLOW),
    ):
        if any(phrase in phrases for phrase, _ in runs):
            return sense
    return Sense.NONE


def says_stop(cells: "pd.Series[str]") -> bool:
    """Whether any value holds its person back, whatever its column."""
    return any(_verdict(value, Sense.NONE, {}) for value in _telling([as_texts(cells)]))


def _telling(columns: Iterable[pa.Array]) -> "pd.Series[str]":
    """Their values that hold a phrase, from one search, since the pattern is slow to compile."""
    distinct = [each.unique() for each in columns if holds_letters(each)]
    values = as_strings(pa.chunked_array(distinct, TEXT).combine_chunks())
    return values[contains(values, _telltale())] if distinct else values


def _verdict(value: str, sense: Sense, answers: Mapping[str, bool]) -> bool | None:
    """Whether a cell holds its person back. None is a doubt."""
    word = _word(value)
    if word in answers:
        return answers[word]
    if sense is Sense.UNRELATED:
        return False
    if sense is Sense.BARE:
        return None if word == "no" else False
    is_permission = sense in (Sense.ALLOW, Sense.DOUBTFUL_ALLOW)
    if word == _word(BLANK):
        return None if is_permission else False
    if sense in (Sense.NONE, Sense.CODES) or word not in ("yes", "no"):
        parts = [part for part in re.split(r"[;,|\n\x01]", value) if part.strip()]
        verdicts = [_of_words(part, sense, answers) for part in parts]
        if any(verdicts) or not re.fullmatch(_DAY, value.strip().casefold()):
            return any(verdicts) or (None if None in verdicts else False)
        if sense in (Sense.NONE, Sense.CODES):
            return None if None in verdicts else False
        # Under Deceased or Consent, a day is a yes.
        if (word := "yes") in answers:
            return answers[word]
    return (word == "no" if is_permission else word == "yes") and (sense in CERTAIN or None)


def _of_words(text: str, sense: Sense, answers: Mapping[str, bool]) -> bool | None:
    """The same for one of a cell's codes or sentences."""
    known, said = mark_words(), sense_of(text, is_value=True)
    if _word(text) in answers:
        return answers[_word(text)]
    if sense is Sense.NONE:
        # No Mail may as well name a control group, or a gift that nobody asked for.
        if said is Sense.STOP and _words(text)[0] != "no":
            return True
        is_telling = said in (Sense.STOP, Sense.DOUBTFUL_STOP) and re.search(_telltale(), text)
        return None if is_telling else False
    if said is Sense.STOP:
        return True
    is_harmless = said is Sense.ALLOW or (said is Sense.UNRELATED and sense is Sense.CODES)
    is_harmless &= "only" not in _words(text)
    return False if is_harmless or squeezed(text) in known.harmless else None


def _word(value: str) -> str:
    word, known = word_of(shown(value)), mark_words()
    return "yes" if word in known.yes else "no" if word in known.no else word


def _words(text: str) -> list[str]:
    spaced = re.sub(r"([a-z])([A-Z])", r"\1 \2", text).casefold()
    spaced = re.sub(r"(?<![a-z])e[\W_]mail", "email", re.sub(r"n\Wt\b", " not", spaced))
    return re.findall(r"[^\W\d_]+", spaced)


@cache
def _telltale() -> str:
    """A pattern that finds every phrase that holds back, so that few cells need a closer look."""
    phrases = ("[ _./-]{0,3}".join(phrase) for phrase in sorted(mark_words().stop))
    return f"(?i){'|'.join(phrases)}|don.t.(?:mail|contact|solicit)"
