"""`oddsmith audit`."""

import textwrap
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from oddsmith.arrays import Bools, Floats
from oddsmith.checks import require_both_classes
from oddsmith.cli.terminal import destination, readable
from oddsmith.errors import InputError
from oddsmith.files.atomic import write_text
from oddsmith.files.conventions import Conventions
from oddsmith.files.tables import read_columns
from oddsmith.report.document import Document, Picture, Section
from oddsmith.report.render import as_html
from oddsmith.studies import trust

_SUFFIXES = (".html", ".png", ".svg", ".pdf")
_BAR = 40


def audit_file(
    file: Path, output: Path | None, conventions: Conventions, *, probability: str, label: str
) -> tuple[dict[str, Any], str]:
    """The findings, and the same as text for a terminal."""
    output = destination(output, file)
    if output and output.suffix.lower() not in _SUFFIXES:
        raise InputError(f"Cannot write {output}. End it in one of {', '.join(_SUFFIXES)}.")
    with readable(file) as (path, name):
        table = read_columns(path, [probability, label], conventions, name=name)
    promised, positive = table.probabilities(probability), table.labels(label)
    require_both_classes(positive, name=f'{name}: column "{label}"')
    facts = trust.audit(positive, promised)
    if output and output.suffix.lower() == ".html":
        _write_page(facts, positive, promised, f'"{probability}" in {Path(name).name}', output)
    elif output:
        _draw(positive, promised, output)
    return facts, f"{textwrap.fill(facts['summary'], 90)}\n\n{_text_diagram(facts['bins'])}"


def _draw(positive: Bools, promised: Floats, path: Path) -> None:
    from matplotlib.figure import Figure

    from oddsmith import plots

    with plots.style():
        figure = Figure(figsize=(5, 5))
        plots.reliability(positive, promised, ax=figure.subplots())
        plots.save_figure(figure, path)


def _write_page(
    facts: dict[str, Any], positive: Bools, promised: Floats, subject: str, path: Path
) -> None:
    p_value = facts["p_value"]
    blocks = [
        facts["summary"],
        Picture("diagram", "Honest probabilities lie on the diagonal. Bars are 95% ranges."),
        trust.bin_table(facts["bins"]),
        f"The Brier score is {facts['brier']:.4f}, and the AUC {facts['auc']:.3f}. Hosmer and "
        f"Lemeshow's p is {f'{p_value:.2g}' if p_value >= 0.001 else 'under 0.001'}.",
    ]
    page = Document(
        "An audit of probabilities", f"The column {subject}.", "", [Section("The answer", blocks)]
    )
    with TemporaryDirectory() as folder:
        _draw(positive, promised, Path(folder, "diagram.svg"))
        write_text(as_html(page, [f"{folder}/diagram.svg"]), path)


def _text_diagram(bins: list[dict[str, float]]) -> str:
    """A line a bin, with its 95% range as dashes."""
    top = max(max(row["high"], row["mean_probability"]) for row in bins)
    lines = [f"{'Rows':>10}  Promised (|)  Happened (o)"]
    for row in bins:
        low, high, happened, promised = (
            round(_BAR * row[name] / top)
            for name in ("low", "high", "observed", "mean_probability")
        )
        bar = ["-" if low <= place <= high else " " for place in range(_BAR + 1)]
        bar[promised], bar[happened] = "|", "o"
        figures = f"{row['count']:>10,}  {row['mean_probability']:>12.1%}  {row['observed']:>12.1%}"
        lines.append(f"{figures}   {''.join(bar).rstrip()}")
    return "\n".join(lines)
