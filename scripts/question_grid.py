"""Fit one grid of SVMs, and score everyone with each."""

from oddsmith.files.stages import read_table, write_table
from oddsmith.pipeline.job import job
from oddsmith.studies.questions.campaign import Campaign
from oddsmith.studies.questions.grids import fit_grid

with job(snakemake.log[0]):
    params = snakemake.params
    campaign = Campaign(read_table(snakemake.input.people), params.seed)
    scores = fit_grid(campaign, snakemake.wildcards.grid, params.paper, params.plan)
    write_table(scores, snakemake.output.scores)
