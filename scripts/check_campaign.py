"""Try the fitted campaign on the test rows, and with folds on the training rows too."""

from oddsmith.campaign.check import back_test
from oddsmith.campaign.model import Campaign
from oddsmith.files.stages import read_table, write_json
from oddsmith.pipeline.job import job

with job(snakemake.log[0]):
    campaigns, params = map(Campaign.load, snakemake.input.campaigns), snakemake.params
    fits = list(zip(campaigns, map(read_table, snakemake.input.people), strict=True))
    check = back_test(fits, cost=params.cost, rounds=params.bootstrap_rounds, seed=params.seed)
    write_json(check, snakemake.output.check)
