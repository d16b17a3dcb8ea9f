"""Time training against rows and against features."""

from oddsmith.files.stages import read_table, write_table
from oddsmith.pipeline.job import job
from oddsmith.studies.questions.campaign import Campaign
from oddsmith.studies.questions.grids import paper_setting
from oddsmith.studies.questions.timing import training_times

with job(snakemake.log[0]):
    params = snakemake.params
    campaign = Campaign(read_table(snakemake.input.people), params.seed)
    sizes, copies = params.plan["timed_rows"], params.plan["timed_copies"]
    table = training_times(campaign, paper_setting(params.paper), sizes, copies)
    write_table(table, snakemake.output.timing)
