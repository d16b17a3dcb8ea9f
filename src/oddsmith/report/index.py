"""One page that links every report."""

import re
from html import unescape
from pathlib import Path

from oddsmith.files.atomic import write_text
from oddsmith.report.document import Document, Links, Section
from oddsmith.report.render import as_html


def write_index(reports: Path) -> Path | None:
    """List the reports in the subfolders of `reports`, if there are any."""
    titles = {}
    for page in sorted(reports.glob("*/index.html")):
        title = re.search("<title>(.*)</title>", page.read_text(encoding="utf-8", errors="replace"))
        titles[page.relative_to(reports).as_posix()] = (
            f"{page.parent.name}: {unescape(title[1]) if title else ''}"
        )
    if not titles:
        return None
    listing = Section("Reports", [Links(titles)])
    document = Document(
        "Oddsmith", "Every study that has been run in this folder.", sections=[listing]
    )
    write_text(as_html(document, []), reports / "index.html")
    return reports / "index.html"
