"""Figures. Each function draws on `ax`, or on a new pyplot figure, and returns the axes.

Arguments come in the order of `oddsmith.metrics`. Further keywords go to the line drawn.
"""

from oddsmith.plots.calibration import corp_reliability, reliability, score_histogram
from oddsmith.plots.campaign import lift, profit
from oddsmith.plots.canvas import COLOURS, save_figure, style

__all__ = [
    "COLOURS",
    "corp_reliability",
    "lift",
    "profit",
    "reliability",
    "save_figure",
    "score_histogram",
    "style",
]
