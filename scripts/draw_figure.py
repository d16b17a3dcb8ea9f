"""Draw one figure in every format."""

from oddsmith.files.stages import read_table
from oddsmith.pipeline.job import job
from oddsmith.plots import save_figure
from oddsmith.studies.drish.figures import Material, draw
from oddsmith.studies.drish.results import read_results
from oddsmith.studies.drish.samples import samples

with job(snakemake.log[0]):
    params = snakemake.params
    judged = samples(
        read_table(snakemake.input.decisions), [*map(read_table, snakemake.input.folds)]
    )
    material = Material(
        read_results(snakemake.input), judged, params.title, params.currency, params.cost
    )
    save_figure(draw(snakemake.wildcards.figure, material), snakemake.output)
