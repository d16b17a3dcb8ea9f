"""Set binned SVMs against binned naive Bayes on other problems."""

from oddsmith.files.stages import write_table
from oddsmith.pipeline.job import job
from oddsmith.studies.questions.other_data import other_problems

with job(snakemake.log[0]):
    params = snakemake.params
    paths = dict(zip(params.found, snakemake.input.files, strict=True))
    table = other_problems(paths, params.plan, seed=params.seed, rounds=params.bootstrap_rounds)
    write_table(table, snakemake.output.other_data)
