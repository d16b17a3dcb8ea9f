"""The paper's three tables to paste, and the report's tables with the published figures beside."""

from collections.abc import Sequence

import pandas as pd

from oddsmith.report.table import Table
from oddsmith.report.wording import MEASURE_NAMES, Numbers
from oddsmith.studies.drish.results import Results
from oddsmith.studies.drish.samples import DESCRIPTIONS

_F1_COLUMNS = ("accuracy", "solicitations", "tp", "fp", "fn", "f1")
_PAPER_MEASURES = ("mse", "mll", "profit")

Columns = dict[str, "pd.Series[str]"]


def paper_tables(results: Results, title: str, currency: str) -> dict[str, Table]:
    """Our figures alone, in the paper's layouts."""
    numbers = Numbers(currency)
    measures = {
        f"{split.title()} {MEASURE_NAMES[measure]}": _cells(results.on(split), measure, numbers)
        for split in ("train", "test")
        for measure in _PAPER_MEASURES
    }
    return {
        "f1_grid": _table(f"{title}: the effect of varying C+.", "C+", _f1_columns(results)),
        "bin_probabilities": bin_table(results.bin_probabilities, f"{title}: probability by bin."),
        "evaluation": _table(
            f"{title}: squared error, log-loss and profit.{_profit_note(results, 'test')}",
            "Classifier",
            measures,
        ),
    }


def f1_table(results: Results) -> Table:
    """F1 against C+, with intervals."""
    numbers, grid = Numbers(), _by_c_pos(results.f1_grid)
    columns = _f1_columns(results) | {"95% interval": _spans(grid, "f1", numbers)}
    if results.published:
        published = _by_c_pos(results.published.f1_grid)
        columns["Published solicitations"] = _cells(published, "solicitations", numbers)
        columns["Published F1"] = _cells(published, "f1", numbers)
    return _table("The effect of varying C+.", "C+", columns)


def bin_table(bins: pd.DataFrame, caption: str, prefix: str = "") -> Table:
    """Bin 1 holds the highest scores."""
    by_bin = bins.set_index("bin")
    columns = {
        prefix + name.replace("NAIVE BAYES", "NB"): _cells(by_bin, name, Numbers(), "probability")
        for name in by_bin.columns
    }
    return _table(caption, "Bin", columns)


def quality_table(
    results: Results,
    split: str,
    measures: Sequence[str] = ("mse", "mll", "lift"),
    *,
    intervals: bool = True,
) -> Table:
    """How good the probabilities are on one sample."""
    numbers, ours = Numbers(), results.on(split)
    columns = {}
    for measure in measures:
        name = MEASURE_NAMES[measure].replace("lift", "Lift")
        columns[name] = _cells(ours, measure, numbers)
        if intervals:
            columns[f"{name}, 95%"] = _spans(ours, measure, numbers)
        columns |= _published(results, split, measure, numbers)
    return _table(f"On the {_sample(results, split)}.", "Classifier", columns)


def profit_table(results: Results, split: str, currency: str) -> Table:
    """What each classifier's mailing earns on one sample."""
    numbers, ours = Numbers(currency), results.on(split)
    columns = {"Mailed": _cells(ours, "mailed", numbers), "Profit": _cells(ours, "profit", numbers)}
    caption = f"On the {_sample(results, split)}.{_profit_note(results, split)}"
    if results.has_profit(split):
        gain = "profit_over_everyone"
        columns |= {
            "Profit, 95%": _spans(ours, "profit", numbers),
            "Gain over mailing all": _cells(ours, gain, numbers, "profit"),
            "Gain, 95%": _spans(ours, gain, numbers, "profit"),
        }
        caption += f" Mailing all earns {numbers(ours['profit_everyone'].iloc[0], 'profit')}."
    return _table(caption, "Classifier", columns | _published(results, split, "profit", numbers))


def _f1_columns(results: Results) -> Columns:
    grid = _by_c_pos(results.f1_grid)
    return {MEASURE_NAMES.get(name, name): _cells(grid, name, Numbers()) for name in _F1_COLUMNS}


def _by_c_pos(grid: pd.DataFrame) -> pd.DataFrame:
    return grid.set_index(grid["c_pos"].map("{:g}".format))


def _published(results: Results, split: str, measure: str, numbers: Numbers) -> Columns:
    if not results.published or measure not in _PAPER_MEASURES or results.published.on(split).empty:
        return {}
    cells = _cells(results.published.on(split), measure, numbers)
    return {f"Published {MEASURE_NAMES[measure]}": cells}


def _sample(results: Results, split: str) -> str:
    return f"{results.on(split)['rows'].iloc[0]:,} {DESCRIPTIONS[split]}"


def _profit_note(results: Results, split: str) -> str:
    if results.has_profit(split):
        return ""
    return f" Profit on the {DESCRIPTIONS[split]} is {results.on(split)['profit_note'].iloc[0]}."


def _cells(
    table: pd.DataFrame, column: str, numbers: Numbers, measure: str | None = None
) -> "pd.Series[str]":
    return table[column].map(lambda value: numbers(value, measure or column))


def _spans(
    table: pd.DataFrame, column: str, numbers: Numbers, measure: str | None = None
) -> "pd.Series[str]":
    ends = zip(table[f"{column}_low"], table[f"{column}_high"], strict=True)
    return pd.Series([numbers.span(*pair, measure or column) for pair in ends], index=table.index)


def _table(caption: str, corner: str, columns: Columns) -> Table:
    """The first column decides the rows. A later one may lack some."""
    labels = next(iter(columns.values())).index
    rows = [[str(label), *(cells.get(label, "") for cells in columns.values())] for label in labels]
    return Table(caption, [corner, *columns], rows)
