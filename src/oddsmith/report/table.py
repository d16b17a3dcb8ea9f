"""A table of text that stays text in Markdown and LaTeX."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_LATEX = str.maketrans(
    {
        **{mark: "\\" + mark for mark in "#$%&_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",  # after a line break, a bracket would open an option
        "]": "{]}",
        "∞": r"$\infty$",
        "\N{MINUS SIGN}": "$-$",
        "\n": " ",
    }
)


@dataclass(frozen=True)
class Table:
    """The first `text_columns` are set left, and the rest, being numbers, right.

    Columns whose heading starts with "Published" hold figures that are not ours.
    """

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1

    def markdown(self) -> str:
        """The caption and a pipe table."""
        lines = [
            [escape_markdown(cell) for cell in self.header],
            self._per_column(":--", "--:"),
            *([escape_markdown(cell) for cell in row] for row in self.rows),
        ]
        body = "".join(f"| {' | '.join(line)} |\n" for line in lines)
        return f"{escape_markdown(self.caption)}\n\n{body}"

    def latex(self) -> str:
        """A table environment, which needs the booktabs package."""
        header, *rows = (
            " & ".join(cell.translate(_LATEX) for cell in row) + r" \\"
            for row in (self.header, *self.rows)
        )
        lines = [
            r"% Needs \usepackage{booktabs}",
            r"\begin{table}",
            r"\centering\footnotesize",
            rf"\caption{{{self.caption.translate(_LATEX)}}}",
            r"\setlength{\tabcolsep}{4pt}",
            rf"\begin{{tabular}}{{{''.join(self._per_column('l', 'r'))}}}",
            *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}",
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"

    def _per_column(self, text: str, number: str) -> list[str]:
        return [text] * self.text_columns + [number] * (len(self.header) - self.text_columns)


def escape_markdown(text: str) -> str:
    """Keep text from being read as markup, HTML or mathematics. Inside a word, _ is none."""
    return re.sub(r"[\\`*<>|\[\]$&~]|\b_|_\b|^#", r"\\\g<0>", " ".join(text.split()))
