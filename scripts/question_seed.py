"""Repeat the SPLIT classifiers and the choice of C+ under one seed."""

from oddsmith.files.stages import read_table, write_table
from oddsmith.pipeline.job import job
from oddsmith.studies.questions.campaign import Campaign
from oddsmith.studies.questions.seeds import one_seed

with job(snakemake.log[0]):
    params = snakemake.params
    campaign = Campaign(read_table(snakemake.input.people), **params.campaign)
    table = one_seed(campaign, params.paper, int(snakemake.wildcards.seed))
    write_table(table, snakemake.output.table)
