"""Histograms and reliability charts, before and after."""

from matplotlib.figure import Figure

from oddsmith.studies.experiment import drawing
from oddsmith.studies.experiment.page import Tables


def draw(tables: Tables, published: Tables) -> dict[str, Figure]:
    figure = Figure(figsize=(7.5, 6))
    panels = figure.subplots(2, 2, sharex=True, sharey="row", height_ratios=[2, 3])
    by_learner = tables["diagrams"].groupby("learner", sort=False)
    for (top, bottom), (learner, bins) in zip(panels.T, by_learner, strict=True):
        drawing.histogram(top, bins)
        drawing.reliability(bottom, bins, intervals=True)
        top.set_title(f"{learner!s}, on synthetic rows")
        bottom.set_xlabel("Predicted probability")
    for ax, height in zip(panels[:, 0], ("Share of test rows", "Observed rate"), strict=True):
        ax.set_ylabel(height)
        ax.legend(loc="upper left" if height == "Observed rate" else "best")
    return {"before_and_after": figure}
