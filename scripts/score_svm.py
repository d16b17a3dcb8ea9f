"""Score everyone with one SVM."""

from oddsmith.columns import about_people
from oddsmith.files.stages import read_table, write_table
from oddsmith.pipeline.job import job
from oddsmith.studies.drish.scoring import score_with_svm

with job(snakemake.log[0]):
    people = read_table(snakemake.input.people)
    scores = score_with_svm(people, snakemake.input.model, solver=snakemake.params.solver)
    write_table(about_people(people, score=scores), snakemake.output.scores)
