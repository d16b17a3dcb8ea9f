"""An audit as a web page, and its diagram."""

import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from oddsmith import plots
from oddsmith.audit.findings import largest_gaps
from oddsmith.audit.numbers import share, signed
from oddsmith.files.atomic import write_text
from oddsmith.metrics.shared import probability_rows
from oddsmith.plots.calibration import draw_bins
from oddsmith.report.formatting import MEASURE_NAMES, Table
from oddsmith.report.render import as_html, render
from oddsmith.weights import effective_counts

_MOST_GROUPS_SHOWN = 20
_SQUARE = (4.2, 4.2)


@dataclass(frozen=True)
class Audited:
    """The arguments of `audit`, and what it found."""

    y: Any
    p: Any
    versus: Any
    weights: Any
    findings: Mapping[str, Any]

    @cached_property
    def counts(self) -> Any:
        """The weights as the plots take them."""
        if self.findings["weight_kind"] != "sampling":
            return self.weights
        p, positive, weights = probability_rows(self.y, self.p, self.weights, None)
        return effective_counts(weights, p, positive)


def write_diagram(audited: Audited, path: Path) -> None:
    """The binned and the smooth reliability diagram."""
    _save(_diagram, audited, path)


def write_page(
    audited: Audited, path: Path, *, subject: str, other: str, advice: Markup, command: str
) -> None:
    """`subject` says which probabilities were judged, and `other` which they were compared with.

    The page ends with the `advice`, and the `command` that it speaks of.
    """
    findings, shown = audited.findings, _shown_groups(audited.findings)
    tables = {
        "bins": _rates(findings["bins"]),
        "groups": _rates(shown),
        "versus": _versus(findings),
    }
    page = render(
        "audit/page.md.jinja",
        subject=subject,
        other_name=other,
        advice=advice,
        command=command,
        tables=tables,
        shown=len(shown),
        **findings,
    )
    figures = {"binned": _binned, "smooth": _smooth} | ({"groups": _groups} if shown else {})
    figures |= {"classes": _classes} if findings["classes"] > 2 else {"decisions": _decisions}
    with TemporaryDirectory() as folder:
        for name, draw in figures.items():
            _save(draw, audited, Path(folder, f"{name}.svg"))
        write_text(as_html(page, [f"{folder}/{name}.svg" for name in figures]), path)


def _save(draw: Callable[[Audited], Figure], audited: Audited, path: Path) -> None:
    with plots.style():
        plots.save_figure(draw(audited), path)


def _diagram(audited: Audited) -> Figure:
    figure = Figure(figsize=(7.6, 3.9))
    binned, smooth = figure.subplots(1, 2)
    draw_bins(pd.DataFrame(audited.findings["bins"]), ax=binned)
    _each_model(plots.smooth_reliability, audited, smooth)
    return figure


def _binned(audited: Audited) -> Figure:
    figure = Figure(figsize=_SQUARE)
    draw_bins(pd.DataFrame(audited.findings["bins"]), ax=figure.subplots())
    return figure


def _smooth(audited: Audited) -> Figure:
    figure = Figure(figsize=_SQUARE)
    _each_model(plots.smooth_reliability, audited, figure.subplots())
    return figure


def _decisions(audited: Audited) -> Figure:
    figure = Figure(figsize=(4.8, 3.4))
    _each_model(plots.decision_curve, audited, figure.subplots()).legend()
    return figure


def _each_model(plot: Callable[..., Any], audited: Audited, ax: Any) -> Any:
    plot(audited.y, audited.p, sample_weight=audited.counts, label="This model", ax=ax)
    if audited.versus is not None:
        plot(audited.y, audited.versus, sample_weight=audited.counts, label="The other", ax=ax)
        ax.legend(loc="center right")
    return ax


def _classes(audited: Audited) -> Figure:
    figure = Figure(figsize=(4.6, 4.4))
    ax = figure.subplots()
    plots.classwise_reliability(audited.y, audited.p, sample_weight=audited.counts, ax=ax)
    if ax.get_legend_handles_labels()[0]:
        ax.legend()
    return figure


def _groups(audited: Audited) -> Figure:
    rows = pd.DataFrame(shown := _shown_groups(audited.findings))
    figure, places = Figure(figsize=(4.8, 0.9 + 0.32 * len(rows))), np.arange(len(rows))
    ax, gaps = (
        figure.subplots(),
        rows[["observed", "low", "high"]].sub(rows["mean_probability"], axis=0),
    )
    ax.axvline(0, color="0.45", linewidth=0.8, linestyle="-")
    for colour, marker, size, chosen in (
        ("C0", "o", 6, ~rows["is_misjudged"]),
        ("C1", "X", 10, rows["is_misjudged"]),
    ):
        ax.hlines(places[chosen], gaps["low"][chosen], gaps["high"][chosen], color=colour)
        ax.plot(gaps["observed"][chosen], places[chosen], marker, color=colour, markersize=size)
    ax.set_yticks(
        places,
        [textwrap.fill(_label(group), 24, max_lines=2, placeholder="…") for group in shown],
        size="small",
    )
    ax.set(ylim=(len(rows) - 0.4, -0.6), xlabel="Happened minus promised")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.locator_params(axis="x", nbins=5)
    return figure


def _shown_groups(findings: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The most doubtful, with the widest gap first."""
    shown = largest_gaps(findings["groups"], _MOST_GROUPS_SHOWN)
    return sorted(shown, key=lambda each: -abs(each["observed"] - each["mean_probability"]))


def _label(group: Mapping[str, Any]) -> str:
    part = "" if group["part"] == "all" else f", {group['part']}"
    return " ".join(f"{group['column']}: {group['group']}{part}".split())


def _rates(rows: list[dict[str, Any]]) -> Table:
    """Bins or groups."""
    are_groups = bool(rows) and "group" in rows[0]

    def mark(row: Mapping[str, Any]) -> str:
        if are_groups:
            return (
                " (misjudged)"
                if row["is_misjudged"]
                else " (in doubt)"
                if row["is_in_doubt"]
                else ""
            )
        return "" if row["low"] <= row["mean_probability"] <= row["high"] else "* "

    return Table(
        [*(["Group"] if are_groups else []), "Rows", "Promised", "Happened", "95% range"],
        [
            [
                *([_label(row) + mark(row)] if are_groups else []),
                f"{row['count']:,.0f}",
                ("" if are_groups else mark(row)) + share(row["mean_probability"]),
                share(row["observed"]),
                f"{share(row['low'])[:-1]}\N{EN DASH}{share(row['high'])}",
            ]
            for row in rows
        ],
        text_columns=int(are_groups),
    )


def _versus(findings: Mapping[str, Any]) -> Table:
    def cells(row: Mapping[str, Any]) -> list[str]:
        name = (MEASURE_NAMES | {"auc": "AUC"})[row["measure"]]
        values = ["∞" if row[side] is None else signed(row[side], 4) for side in ("value", "other")]
        if row["high"] is None:
            return [name, *values, "n/a"]
        ends = f"{signed(row['low'])} to {signed(row['high'])}"
        return [name, *values, f"{signed(row['difference'])} ({ends})"]

    headings = ["Measure", "This model", "The other", "Difference"]
    # As text, the cells can wrap on a phone.
    return Table(headings, [cells(row) for row in findings["versus"]], text_columns=len(headings))
