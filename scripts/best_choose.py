"""Search the training rows, and write the choice down."""

from oddsmith.files.stages import read_table, write_json, write_table
from oddsmith.pipeline.job import job
from oddsmith.studies.best.search import Search

with job(snakemake.log[0]):
    params, people = snakemake.params, read_table(snakemake.input.people)
    choice, tried = Search(people, params.plan, params.seed).choose()
    write_json(choice, snakemake.output.choice)
    write_table(tried, snakemake.output.tried)
