"""Reports: a template gives Markdown, and Markdown gives a web page."""
