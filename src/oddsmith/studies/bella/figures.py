"""The critical-difference diagrams, and our cells against the slides'."""

from matplotlib.figure import Figure

from oddsmith.plots.canvas import guide_line
from oddsmith.studies.bella.summary import COLUMNS
from oddsmith.studies.experiment import drawing
from oddsmith.studies.experiment.measures import LOSS_NAMES
from oddsmith.studies.experiment.page import Tables

_PANELS = (
    ("mse", "mse", "MSE"),
    ("cal_bin", "cal_bin", "CalBin, row by row"),
    ("cal_bin_of_means", "cal_bin", "CalBin, of window means"),
)


def draw(tables: Tables, published: Tables) -> dict[str, Figure]:
    ranks = Figure(figsize=(8, 5.2))
    for ax, (loss, rows) in zip(ranks.subplots(2), tables["ranks"].groupby("loss"), strict=True):
        reach = rows["critical_difference"].iloc[0]
        drawing.critical_difference(
            ax, dict(zip(rows["method"], rows["mean_rank"], strict=True)), reach
        )
        ax.set_title(f"Mean rank by {LOSS_NAMES[str(loss)]}; critical difference {reach:.2f}")

    agreement = Figure(figsize=(9, 3.5))
    for ax, (name, source, title) in zip(agreement.subplots(1, 3), _PANELS, strict=True):
        ours = tables[name].set_index("problem")[COLUMNS]
        theirs = published[source].set_index("problem").loc[ours.index, COLUMNS]
        ax.plot(theirs.to_numpy().ravel(), ours.to_numpy().ravel(), "o", ms=2.5, alpha=0.6)
        guide_line(ax, height=0, slope=1)
        limits = (-0.01, 1.05 * max(ours.to_numpy().max(), theirs.to_numpy().max()))
        ax.set(title=title, xlabel="Published", ylabel="Ours", xlim=limits, ylim=limits, aspect=1)
    return {"critical_difference": ranks, "agreement": agreement}
