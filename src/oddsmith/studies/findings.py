"""The report's sections for the targets `questions` and `best`, where they have been run."""

from collections.abc import Mapping
from typing import Any

from oddsmith.files.stages import read_table
from oddsmith.report.document import Bullets, Document, Section
from oddsmith.studies.best.section import best_section
from oddsmith.studies.questions.section import questions_section

_QUICK = "This is a quick run on small grids, which tests the workflow and settles nothing."
_LEAD = (
    "Earlier trials that saw these test rows pointed to wider kernels, smaller penalties and "
    "smooth models. Every choice here is made on training rows, but that lead shaped what was "
    "tried."
)


def findings(paths: Mapping[str, Any], settings: Mapping[str, Any]) -> list[Section]:
    """`paths` may name question_*, best_policies with best_search, and published_cup."""
    preface = " ".join([_QUICK] * settings["quick"] + [_LEAD] * bool(settings["published"]))
    questions = {
        name.removeprefix("question_"): read_table(path)
        for name, path in paths.items()
        if name.startswith("question_")
    }
    sections = [questions_section(questions, preface)] if questions else []
    if policies := paths.get("best_policies"):
        cup = read_table(paths["published_cup"]) if paths.get("published_cup") else None
        search = read_table(paths["best_search"])
        sections.append(best_section(read_table(policies), search, settings, preface, cup))
    return sections


def findings_page(paths: Mapping[str, Any], settings: Mapping[str, Any]) -> Document:
    """Those sections on their own, with the limits of the data."""
    limits = (
        [Section("Limits of the data", [Bullets(settings["notes"])])] if settings["notes"] else []
    )
    return Document(
        f"Findings on {settings['title']}",
        "What the paper left untried, and the most profitable policy that a search can find.",
        sections=[*findings(paths, settings), *limits],
    )
