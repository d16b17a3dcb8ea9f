"""Set binned SVMs against binned naive Bayes on other problems."""

from oddsmith.files.stages import read_tables, write_table
from oddsmith.pipeline.job import job
from oddsmith.studies.questions.other_data import other_problems

with job(snakemake.log[0]):
    params, problems = snakemake.params, read_tables(snakemake.input.problems)
    table = other_problems(
        problems, params.absent, params.plan, seed=params.seed, rounds=params.bootstrap_rounds
    )
    write_table(table, snakemake.output.other_data)
