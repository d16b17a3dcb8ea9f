"""Documents made of text, tables and figures, and their HTML, Markdown and LaTeX forms."""
