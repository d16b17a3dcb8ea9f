"""Apply the written choice to the test rows."""

from oddsmith.files.stages import read_json, read_table, write_table
from oddsmith.pipeline.job import job
from oddsmith.studies.best.search import Search
from oddsmith.studies.best.trials import predict_unseen

with job(snakemake.log[0]):
    params, people = snakemake.params, read_table(snakemake.input.people)
    search, choice = Search(people, params.plan, params.seed), read_json(snakemake.input.choice)
    predicted = predict_unseen(people, search, choice, params.paper, params.seed)
    write_table(predicted, snakemake.output.predicted)
