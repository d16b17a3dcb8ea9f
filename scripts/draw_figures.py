"""Draw some of a study's figures in every format."""

from oddsmith.pipeline.job import job
from oddsmith.report.figures import draw_figures
from oddsmith.report.results import Results

with job(snakemake.log[0]):
    results = Results.read(snakemake.input, snakemake.params.settings)
    draw_figures(snakemake.params.package, results, snakemake.output)
