"""Choose, fit and save the models that score prospects."""

from oddsmith.campaign.fitting import fit_campaign
from oddsmith.files.stages import read_json, read_table
from oddsmith.pipeline.job import job

with job(snakemake.log[0]):
    people, recipes = read_table(snakemake.input.people), read_json(snakemake.input.recipes)
    campaign = fit_campaign(people, recipes["recipes"], seed=snakemake.params.seed)
    campaign.save(snakemake.output.campaign)
