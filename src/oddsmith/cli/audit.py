"""`oddsmith audit`."""

import shlex
import textwrap
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from oddsmith.arrays import Floats
from oddsmith.audit import audit
from oddsmith.checks import require_both_classes
from oddsmith.cli import class_columns
from oddsmith.cli.row_columns import read_groups, read_weights
from oddsmith.cli.terminal import Summary, destination, readable
from oddsmith.errors import InputError
from oddsmith.report.formatting import as_plain_text
from oddsmith.report.render import render
from oddsmith.tables.options import ReadOptions
from oddsmith.tables.reading import open_table
from oddsmith.tables.text_table import TextTable
from oddsmith.weights import WeightKind

_SUFFIXES = (".html", ".png", ".svg", ".pdf")
_BAR = 40


class _Outcomes(NamedTuple):
    """What is judged. `columns` hold `p`, and `positive` labels the class, if it is one."""

    y: Any
    p: Any
    other: Any
    columns: Sequence[str]
    positive: str | None


def audit_file(
    file: Path,
    output: Path | None,
    read_options: ReadOptions,
    *,
    probabilities: Sequence[str],
    label: str,
    classes: Sequence[str],
    by: Sequence[str],
    versus: Sequence[str],
    weight: str | None,
    weight_kind: WeightKind | None,
) -> Summary:
    """The findings. Their JSON has a `summary` of its own, without the diagram."""
    output = destination(output, file)
    if output and output.suffix.lower() not in _SUFFIXES:
        raise InputError(f"Cannot write {output}. End it in one of {', '.join(_SUFFIXES)}.")
    others = [label, *by, *filter(None, [weight])]
    with readable(file) as (path, name):
        wanted = class_columns.literal([*probabilities, *versus])
        source = open_table(path, [*wanted, *others], read_options, name=name)
        ours, theirs = (
            class_columns.expand(source, each, others) for each in (probabilities, versus)
        )
        if theirs and len(theirs) != len(ours):
            raise InputError(
                f"--probability names {len(ours)} columns, and --versus {len(theirs)}. "
                "Give each model a column for the same classes, in the same order."
            )
        table = source.read(list(dict.fromkeys([*ours, *theirs, *others])))
    weights, weight_kind = read_weights(table, weight, weight_kind)
    y, p, other, columns, positive = _outcomes(table, label, ours, theirs, classes, weights)
    groups = {column: read_groups(table, column) for column in by} or None
    findings = audit(y, p, by=groups, versus=other, sample_weight=weights, weight_kind=weight_kind)

    is_two = len(ours) <= 2
    mended = [each for each in by if is_two and each not in (label, *ours)]
    is_named = read_options.positive or len(ours) > 1  # else it is plainly 1, yes or true
    command = _calibrate_command(
        file,
        score=columns if is_two else ours,
        label=label,
        **{"class": [] if is_two else classes},
        by=mended,
        weight=weight,
        weight_kind=weight_kind,
        **asdict(read_options) | {"positive": positive if is_two and is_named else None},
    )
    advice = render(
        "audit/next_step.md.jinja", verdict=findings["verdict"], by=by, mended=mended, is_two=is_two
    )
    meaning = f', where "{positive}" is positive' if positive and is_named else ""
    subject = f'The {_named(columns)} in {Path(name).name}, against the label "{label}"{meaning}'
    if output:
        from oddsmith.audit import page  # matplotlib is slow to import

        audited = page.Audited(y, p, other, weights, findings)
        if output.suffix.lower() == ".html":
            rival = _named(theirs) if theirs else ""
            page.write_page(
                audited, output, subject=subject, other=rival, advice=advice, command=command
            )
        else:
            page.write_diagram(audited, output)
    parts = [
        _wrapped(findings["summary"]),
        _wrapped(f"{subject}:"),
        _text_diagram(findings["bins"]),
        _wrapped(as_plain_text(advice).strip()),
        f"  {command}",
    ]
    details = {**findings, "label": label, "positive": positive, "command": command}
    return Summary("\n\n".join(parts), details)


def _outcomes(
    table: TextTable,
    label: str,
    ours: Sequence[str],
    theirs: Sequence[str],
    classes: Sequence[str],
    weights: Floats | None,
) -> _Outcomes:
    """Columns for two classes come down to the positive one, as do more if one is named so."""
    if len(ours) == 1:
        p, y = table.probabilities(ours[0]), table.labels(label)
        other = table.probabilities(theirs[0]) if theirs else None
    else:
        p = class_columns.read_matrix(table, ours, "probability")
        found, codes = class_columns.read_classes(table, label, ours, classes)
        theirs = class_columns.in_order_of(found, theirs) if theirs else []
        other = class_columns.read_matrix(table, theirs, "probability") if theirs else None
        place = class_columns.positive_place(found, table.read_options.positive)
        if place is None:
            rival = None if other is None else pd.DataFrame(other, columns=found)
            return _Outcomes(*class_columns.labelled(p, found, codes), rival, ours, None)
        y, p, other = codes == place, p[:, place], None if other is None else other[:, place]
        ours = [ours[place]]
    require_both_classes(y, weights, f'{table.name}: column "{label}"')
    return _Outcomes(y, p, other, ours, table.text(label).iloc[y.argmax()])


def _calibrate_command(file: Path, **options: Sequence[str] | int | None) -> str:
    """For a shell. The model is named after the file, so as not to replace the one under audit."""
    file = file if file.is_file() else Path("scores.csv")  # a pipe cannot be read again
    words = ["oddsmith", "calibrate", _unlike_a_flag(file)]
    for name, given in options.items():
        values = [given] if isinstance(given, str | int) else given or []
        words += [word for each in values for word in (f"--{name.replace('_', '-')}", str(each))]
    return shlex.join([*words, "-o", f"{file.name.split('.')[0]}-calibrator.json"])


def _unlike_a_flag(file: Path) -> str:
    return f"./{file}" if str(file).startswith("-") else str(file)


def _wrapped(text: str) -> str:
    return "\n".join(
        textwrap.fill(line, 90, subsequent_indent="  " if line.startswith("- ") else "")
        for line in text.splitlines()
    )


def _named(columns: Sequence[str]) -> str:
    if len(columns) == 1:
        return f'column "{columns[0]}"'
    return f'{len(columns):,} columns from "{columns[0]}" to "{columns[-1]}"'


def _text_diagram(bins: list[dict[str, float]]) -> str:
    """A line a bin, with its 95% range as dashes."""
    top = max(max(row["high"], row["mean_probability"]) for row in bins)
    lines = [f"{'Rows':>10}  Promised (|)  Happened (o)"]
    for row in bins:
        low, high, happened, predicted = (
            round(_BAR * row[name] / top)
            for name in ("low", "high", "observed", "mean_probability")
        )
        bar = ["-" if low <= place <= high else " " for place in range(_BAR + 1)]
        bar[predicted], bar[happened] = "|", "o"
        figures = (
            f"{row['count']:>10,.0f}  {row['mean_probability']:>12.1%}  {row['observed']:>12.1%}"
        )
        lines.append(f"{figures}   {''.join(bar).rstrip()}")
    return "\n".join(lines)
