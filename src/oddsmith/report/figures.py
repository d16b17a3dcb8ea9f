"""Draw a study's figures by name."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from oddsmith import plots
from oddsmith.report.results import Results

_QUICK = "A quick run, which settles nothing"


def draw_figures(package: str, results: Results, paths: Sequence[str]) -> None:
    """Each path's name is that of a function in the package's figures.py."""
    for name in dict.fromkeys(Path(path).stem for path in paths):
        with plots.style():
            figure = getattr(import_module(f"oddsmith.{package}.figures"), name)(results)
            # With the data set's title, a figure can travel alone.
            title = ": ".join(filter(None, [results.settings.get("title"), figure.get_suptitle()]))
            notice = _QUICK if results.settings.get("quick") else ""
            if heading := ". ".join(filter(None, [title, notice])):
                figure.suptitle(heading, x=0.01, ha="left", wrap=True)
        plots.save_figure(figure, [path for path in paths if Path(path).stem == name])
