"""Compare calibrators on the paper's SVM, or on the tuned one."""

from oddsmith.files.stages import read_table, write_table
from oddsmith.pipeline.job import job
from oddsmith.studies.questions.calibration import calibrators
from oddsmith.studies.questions.campaign import Campaign
from oddsmith.studies.questions.choosing import choose, log_likelihood
from oddsmith.studies.questions.grids import paper_setting, read_pool
from oddsmith.studies.questions.svm_settings import PAPER_SVM, TUNED_SVM

with job(snakemake.log[0]):
    params = snakemake.params
    campaign = Campaign(read_table(snakemake.input.people), **params.campaign)
    name, setting = PAPER_SVM, paper_setting(params.paper)
    if snakemake.input.broad:
        pool = read_pool(*map(read_table, snakemake.input.broad))
        name, setting = TUNED_SVM, choose(campaign, pool, log_likelihood)
    write_table(calibrators(campaign, name, setting, params.bin_counts), snakemake.output.table)
