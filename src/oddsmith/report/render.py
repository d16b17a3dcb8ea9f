"""A document as one self-contained web page, or as Markdown."""

import base64
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from oddsmith.report.document import Block, Bullets, Document, Heading, Links, Picture
from oddsmith.report.table import Table, escape_markdown


def as_html(document: Document, svg_paths: Iterable[str]) -> str:
    """A page that loads and runs nothing. Pictures come from the SVG files of their names."""
    environment = Environment(
        loader=PackageLoader("oddsmith.report", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["a"] = lambda block, kind: type(block).__name__ == kind
    pictures = {
        path.stem: base64.b64encode(path.read_bytes()).decode() for path in map(Path, svg_paths)
    }
    return environment.get_template("page.html").render(document=document, pictures=pictures)


def as_markdown(document: Document) -> str:
    """A page that expects its pictures beside it as PNG files."""
    parts = [f"# {escape_markdown(document.title)}", escape_markdown(document.subtitle)]
    if document.notice:
        parts.append(f"> {escape_markdown(document.notice)}")
    for section in document.sections:
        parts += [f"## {escape_markdown(section.heading)}", *map(_markdown, section.blocks)]
    return "\n\n".join(parts) + "\n"


def _markdown(block: Block) -> str:
    match block:
        case Table():
            return block.markdown().rstrip()
        case Picture(name, caption):
            return f"![{name.replace('_', ' ')}]({name}.png)\n\n{escape_markdown(caption)}"
        case Heading(text):
            return f"### {escape_markdown(text)}"
        case Bullets(items):
            return "\n".join(f"- {escape_markdown(item)}" for item in items)
        case Links(texts):
            return "\n".join(f"- [{escape_markdown(texts[path])}]({quote(path)})" for path in texts)
    return escape_markdown(block)
