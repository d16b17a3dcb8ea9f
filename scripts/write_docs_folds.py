"""Keep this run's out-of-fold results for the manual's results page."""

from oddsmith.files.stages import read_table, write_table
from oddsmith.pipeline.job import job

with job(snakemake.log[0]):
    out_of_fold = read_table(snakemake.input.evaluation).query("split == 'cv'")
    run = {"solver": snakemake.params.solver, "folds": snakemake.params.folds}
    write_table(out_of_fold.assign(**run), snakemake.output.table)
