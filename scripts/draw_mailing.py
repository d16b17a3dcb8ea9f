"""Draw the fitted campaign's profit on the test rows."""

from oddsmith import plots
from oddsmith.campaign.figure import draw_check
from oddsmith.files.stages import read_json
from oddsmith.pipeline.job import job

with job(snakemake.log[0]), plots.style():
    figure = draw_check(read_json(snakemake.input.check), snakemake.params.currency)
    plots.save_figure(figure, snakemake.output)
