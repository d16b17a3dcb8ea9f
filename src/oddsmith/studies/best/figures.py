"""The searched policy's lead over each rival."""

from matplotlib.figure import Figure

from oddsmith import plots
from oddsmith.report.results import Results

_PANELS = (
    ("cv", "profit", "Profit, nested out of fold", "right"),
    ("test", "profit", "Profit, test rows", "right"),
    ("test", "mse", "MSE, test rows", "left"),
)


def best(results: Results) -> Figure:
    """A panel for each measure that is known."""
    rivals = results.tables["best_policies"].query("policy != 'BEST'")
    currency = results.settings["currency"]
    panels = [
        (rows, measure, heading, side)
        for split, measure, heading, side in _PANELS
        if not (rows := rivals[rivals["split"] == split].dropna(subset=measure)).empty
    ]
    figure = Figure(figsize=(8, 0.5 + 1.7 * len(panels)))
    axes = figure.subplots(len(panels), squeeze=False)[:, 0]
    for ax, (rows, measure, heading, side) in zip(axes, panels, strict=True):
        gap, names = f"best_less_{measure}", "against " + rows["policy"]
        ax.axvline(0, color="0.45", linewidth=0.8, linestyle="-")
        ax.hlines(names, rows[f"{gap}_low"], rows[f"{gap}_high"], color=plots.COLOURS[0])
        ax.plot(rows[gap], names, "o", color=plots.COLOURS[0])
        unit = f" in {currency}" if measure == "profit" and currency else ""
        ax.set(title=heading, xlabel=f"BEST less its rival{unit}; {side} of the line is better")
        ax.set_ylim(len(rows) - 0.5, -0.5)
        ax.locator_params(axis="x", nbins=6)
    figure.suptitle("the searched policy")
    return figure
