"""Draw the searched policy's lead in every format."""

from oddsmith.files.stages import read_table
from oddsmith.pipeline.job import job
from oddsmith.plots import save_figure
from oddsmith.studies.best.figure import draw

with job(snakemake.log[0]):
    figure = draw(
        read_table(snakemake.input.policies), snakemake.params.title, snakemake.params.currency
    )
    save_figure(figure, snakemake.output)
