"""Set Zadrozny and Elkan's trees against the study's classifiers."""

from oddsmith.files.stages import read_table, write_table
from oddsmith.pipeline.job import job
from oddsmith.studies.questions.campaign import Campaign
from oddsmith.studies.questions.grids import paper_setting, read_pool
from oddsmith.studies.questions.trees import trees

with job(snakemake.log[0]):
    params = snakemake.params
    campaign = Campaign(read_table(snakemake.input.people), **params.campaign)
    svm_scores = read_pool(read_table(snakemake.input.ratios))[paper_setting(params.paper)]
    write_table(trees(campaign, svm_scores, params.bags), snakemake.output.trees)
