import subprocess
import sys

import matplotlib
import pytest
from matplotlib.figure import Figure
from matplotlib.textpath import TextPath

from oddsmith import plots
from oddsmith.errors import InputError

DRAW = """
import sys
from matplotlib.figure import Figure
from oddsmith import plots

with plots.style():
    ax = plots.reliability([0, 1, 1], [0.2, 0.6, 0.6], ax=Figure().subplots())
plots.save_figure(ax.figure, [f"{sys.argv[1]}/figure.{kind}" for kind in ("pdf", "png", "svg")])
assert "matplotlib.pyplot" not in sys.modules
"""


def test_two_runs_write_the_same_bytes_without_pyplot(tmp_path):
    runs = []
    for folder in (tmp_path / "first", tmp_path / "second"):
        subprocess.run([sys.executable, "-c", DRAW, folder], check=True)
        runs.append({path.name: path.read_bytes() for path in folder.iterdir()})
    assert runs[0] == runs[1]
    assert sorted(runs[0]) == ["figure.pdf", "figure.png", "figure.svg"]
    assert b"FontFile2" in runs[0]["figure.pdf"]
    assert b"Type3" not in runs[0]["figure.pdf"]


def test_the_style_ends_with_its_block():
    with plots.style():
        assert not matplotlib.rcParams["text.parse_math"]
    assert matplotlib.rcParams["text.parse_math"]


def test_fourteen_series_differ(ax):
    for _ in range(14):
        plots.lift([0, 1], [0, 1], ax=ax, label="series")
    series, _ = ax.get_legend_handles_labels()
    assert len({(line.get_color(), line.get_linestyle()) for line in series}) == 14
    assert {line.get_color().upper() for line in series} <= set(plots.COLOURS)


def test_dollar_signs_stay_text(ax, tmp_path):
    plots.score_histogram([0, 1], [0, 1], classes=(r"$\nothing$", "$5 to $10"), ax=ax)
    plots.save_figure(ax.figure, tmp_path / "figure.svg")
    assert not any(text.get_parse_math() for text in ax.get_legend().get_texts())


def test_an_unknown_suffix_is_refused_before_anything_is_written(ax, tmp_path):
    with pytest.raises(InputError, match=r"End it in \.pdf, \.png, \.svg"):
        plots.save_figure(ax.figure, [tmp_path / "figure.png", tmp_path / "figure"])
    assert not list(tmp_path.iterdir())


def test_a_long_label_has_room_for_its_outlines_as_svg_and_pdf_draw_them(tmp_path):
    with plots.style():
        ax = (figure := Figure()).subplots()
        ax.set_yticks([0], ["health: fair or better, till it fails"], size="small")
        plots.save_figure(figure, tmp_path / "a.svg")
        (label,) = ax.get_yticklabels()
        outlines = TextPath((0, 0), label.get_text(), prop=label.get_fontproperties())
        assert label.get_window_extent().x1 > outlines.get_extents().width * figure.dpi / 72
