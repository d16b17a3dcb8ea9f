"""Answer the questions on penalties, kernels and selection."""

from oddsmith.files.stages import read_table, write_table
from oddsmith.pipeline.job import job
from oddsmith.studies.questions.campaign import Campaign
from oddsmith.studies.questions.grids import paper_setting, read_pool
from oddsmith.studies.questions.svm_settings import kernels, penalties, selection

with job(snakemake.log[0]):
    inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params
    expected_gift = read_table(inputs.gifts)["expected_gift"]
    campaign = Campaign(read_table(inputs.people).join(expected_gift), **params.campaign)
    reference, broad = paper_setting(params.paper), read_pool(*map(read_table, inputs.broad))
    ratios, by_kernel = (read_pool(read_table(path)) for path in (inputs.ratios, inputs.kernels))
    write_table(penalties(campaign, broad, reference), outputs.penalties)
    write_table(kernels(campaign, by_kernel, reference, params.grid_rows), outputs.kernels)
    write_table(selection(campaign, ratios, broad, reference, params.cost), outputs.selection)
