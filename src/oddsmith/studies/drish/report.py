"""The report's tables with the published figures beside ours, and the paper's three to paste."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from oddsmith.report.results import Results
from oddsmith.report.table import MEASURE_NAMES, Numbers, Table, escape_markdown
from oddsmith.studies.drish import names
from oddsmith.studies.drish.results import Lookup, judge_claims

_DESCRIPTIVE = ("title", "credit", "notes", "published", "files", "notice")
_F1_COLUMNS = ("accuracy", "solicitations", "tp", "fp", "fn", "f1")
_PAPER_MEASURES = ("mse", "mll", "profit")

Columns = dict[str, "pd.Series[str]"]


def context(results: Results) -> dict[str, Any]:
    study = Lookup(results)
    files = [
        [role, Path(file["path"]).name, file["sha256"], f"{file['bytes']:,}"]
        for role, file in results.facts["sources"]["files"].items()
    ]
    settings = [
        [name, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)]
        for name, value in results.settings.items()
        if name not in _DESCRIPTIVE
    ]
    found = {
        "study": study,
        "names": names,
        "verdicts": judge_claims(study),
        "f1_table": f1_table(study),
        "bin_table": bin_table,
        "quality_table": partial(quality_table, study),
        "profit_table": profit_table,
        "file_table": Table(["Role", "File", "SHA-256", "Bytes"], files, text_columns=3),
        "setting_table": Table(["Setting", "Value"], settings, text_columns=2),
    }
    if "out_of_fold" in results.tables:
        tables = {**results.tables, "evaluation": results.tables["out_of_fold"]}
        found["other_run"] = Lookup(replace(results, tables=tables))
    return found


def pasted_table(study: Lookup, path: Path) -> str:
    """Our figures alone, in the paper's layout, as the Markdown or LaTeX that `path` names."""
    numbers = Numbers(study.settings["currency"])
    measures = {
        f"{split.title()} {MEASURE_NAMES[measure]}": _cells(study.on(split), measure, numbers)
        for split in ("train", "test")
        for measure in _PAPER_MEASURES
    }
    note = study.on("test")["profit_note"].iloc[0]
    note = "" if study.has_profit("test") else f" Profit on the test rows is {note}."
    subject, table = {
        "f1_grid": ("the effect of varying C+.", _table("C+", _f1_columns(study))),
        "bin_probabilities": ("probability by bin.", bin_table(study.tables["bin_probabilities"])),
        "evaluation": (
            f"squared error, log-loss and profit.{note}",
            _table("Classifier", measures),
        ),
    }[path.stem]
    caption = f"{study.settings['title']}: {subject}"
    if path.suffix == ".tex":
        return table.latex(caption)
    return f"{escape_markdown(caption)}\n\n{table.markdown()}"


def f1_table(study: Lookup) -> Table:
    """F1 against C+, with intervals."""
    numbers, grid = Numbers(), _by_c_pos(study.tables["f1_grid"])
    columns = _f1_columns(study) | {"95% interval": _spans(grid, "f1", numbers)}
    if study.published:
        published = _by_c_pos(study.published["f1_grid"])
        columns["Published solicitations"] = _cells(published, "solicitations", numbers)
        columns["Published F1"] = _cells(published, "f1", numbers)
    return _table("C+", columns)


def bin_table(bins: pd.DataFrame, prefix: str = "") -> Table:
    """Bin 1 holds the highest scores."""
    by_bin = bins.set_index("bin")
    columns = {
        prefix + name.replace("NAIVE BAYES", "NB"): _cells(by_bin, name, Numbers(), "probability")
        for name in by_bin.columns
    }
    return _table("Bin", columns)


def quality_table(
    study: Lookup,
    split: str,
    measures: Sequence[str] = ("mse", "mll", "lift"),
    *,
    intervals: bool = True,
) -> Table:
    """How good the probabilities are on one sample."""
    numbers, ours = Numbers(), study.on(split)
    columns = {}
    for measure in measures:
        name = MEASURE_NAMES[measure].replace("lift", "Lift")
        columns[name] = _cells(ours, measure, numbers)
        if intervals:
            columns[f"{name}, 95%"] = _spans(ours, measure, numbers)
        columns |= _published(study, split, measure, numbers)
    return _table("Classifier", columns)


def profit_table(study: Lookup, split: str) -> Table:
    """What each classifier's mailing earns on one sample."""
    numbers, ours = Numbers(study.settings["currency"]), study.on(split)
    columns = {"Mailed": _cells(ours, "mailed", numbers), "Profit": _cells(ours, "profit", numbers)}
    if study.has_profit(split):
        gain = "profit_over_everyone"
        columns |= {
            "Profit, 95%": _spans(ours, "profit", numbers),
            "Gain over mailing all": _cells(ours, gain, numbers, "profit"),
            "Gain, 95%": _spans(ours, gain, numbers, "profit"),
        }
    return _table("Classifier", columns | _published(study, split, "profit", numbers))


def _f1_columns(study: Lookup) -> Columns:
    grid = _by_c_pos(study.tables["f1_grid"])
    return {MEASURE_NAMES.get(name, name): _cells(grid, name, Numbers()) for name in _F1_COLUMNS}


def _by_c_pos(grid: pd.DataFrame) -> pd.DataFrame:
    return grid.set_index(grid["c_pos"].map("{:g}".format))


def _published(study: Lookup, split: str, measure: str, numbers: Numbers) -> Columns:
    theirs = study.on(split, published=True)
    if theirs.empty or measure not in _PAPER_MEASURES:
        return {}
    return {f"Published {MEASURE_NAMES[measure]}": _cells(theirs, measure, numbers)}


def _cells(
    table: pd.DataFrame, column: str, numbers: Numbers, measure: str | None = None
) -> "pd.Series[str]":
    return table[column].map(lambda value: numbers(value, measure or column))


def _spans(
    table: pd.DataFrame, column: str, numbers: Numbers, measure: str | None = None
) -> "pd.Series[str]":
    ends = zip(table[f"{column}_low"], table[f"{column}_high"], strict=True)
    return pd.Series([numbers.span(*pair, measure or column) for pair in ends], index=table.index)


def _table(corner: str, columns: Columns) -> Table:
    """The first column decides the rows. A later one may lack some."""
    labels = next(iter(columns.values())).index
    rows = [[str(label), *(cells.get(label, "") for cells in columns.values())] for label in labels]
    return Table([corner, *columns], rows)
