"""One repeat of nested cross-validation over the training rows."""

from oddsmith.files.stages import read_table, write_table
from oddsmith.pipeline.job import job
from oddsmith.studies.best.trials import nested

with job(snakemake.log[0]):
    params, people = snakemake.params, read_table(snakemake.input.people)
    predicted = nested(people, params.plan, params.paper, int(snakemake.wildcards.seed))
    write_table(predicted, snakemake.output.predicted)
