"""What every study's page has: its limits first, then its verdicts."""

from collections.abc import Mapping
from types import ModuleType
from typing import Any

import pandas as pd

from oddsmith.report.document import Document, Section
from oddsmith.report.table import Table

Tables = Mapping[str, pd.DataFrame]

QUICK = "This is a quick run on few rows and trials, which tests the workflow and settles nothing."


def compose(
    study: ModuleType,
    tables: Tables,
    published: Tables,
    plan: Mapping[str, Any],
    absent: Mapping[str, str],
) -> Document:
    """`study` is a study's `document` module, and `absent` says why a problem was left out."""
    tables = {name: table.drop(columns="quick", errors="ignore") for name, table in tables.items()}
    notices = [QUICK] * plan["quick"]
    if absent:
        listed = "; ".join(f"{problem} ({reason})" for problem, reason in absent.items())
        notices.append(f"These results are partial. Left out: {listed}.")
    verdicts = as_table(
        "A claim holds if its whole interval supports it, and fails if none of it does. Intervals "
        "are at 95%, and not widened for the number of claims.",
        tables["verdicts"],
        {"claim": "Claim", "verdict": "Verdict", "evidence": "Evidence"},
    )
    sections = [Section("Verdicts", [verdicts]), *study.sections(tables, published, plan)]
    return Document(study.TITLE, study.SUBTITLE, " ".join(notices), sections)


def as_table(caption: str, rows: pd.DataFrame, headings: Mapping[str, str], **forms: str) -> Table:
    """The columns in `headings`. Fractions get four decimals, unless `forms` gives a format."""

    def cell(name: str, value: Any) -> str:
        if not isinstance(value, float):
            return str(value)
        text = "" if pd.isna(value) else format(value, forms.get(name, ".4f"))
        return text.replace("-", "\N{MINUS SIGN}")

    is_text = [not pd.api.types.is_numeric_dtype(rows[name]) for name in headings]
    return Table(
        caption,
        list(headings.values()),
        [[cell(name, row[name]) for name in headings] for row in rows.to_dict("records")],
        text_columns=[*is_text, False].index(False),
    )


def describe_learners(plan: Mapping[str, Any]) -> Table:
    """Each learner's settings, as the plan gives them."""
    rows = [
        [
            name,
            model["learner"].replace("_", " "),
            "; ".join(
                f"{option} {', '.join(map(str, values))}".replace("_", " ")
                for option, values in model.get("grid", {}).items()
            ),
        ]
        for name, model in plan["learners"].items()
    ]
    return Table("The learners.", ["Name", "Learner", "Settings"], rows, text_columns=3)
