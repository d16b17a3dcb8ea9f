"""Try the fitted campaign on the test rows."""

from oddsmith.campaign.mailing import back_test
from oddsmith.campaign.model import Campaign
from oddsmith.files.stages import read_table, write_json
from oddsmith.pipeline.job import job

with job(snakemake.log[0]):
    campaign, params = Campaign.load(snakemake.input.campaign), snakemake.params
    people = read_table(snakemake.input.people)
    check = back_test(
        campaign, people, cost=params.cost, rounds=params.bootstrap_rounds, seed=params.seed
    )
    write_json(check, snakemake.output.check)
