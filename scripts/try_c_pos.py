"""Train at one C+ on a sample of the training rows, and score another."""

from oddsmith.columns import about_people
from oddsmith.features.splits import grid_samples
from oddsmith.files.stages import read_table, write_table
from oddsmith.pipeline.job import job
from oddsmith.studies.drish.scoring import score_with_svm
from oddsmith.studies.drish.training import require_feasible, train_svm
from oddsmith.svm.model_file import write_model

with job(snakemake.log[0]):
    params, people = snakemake.params, read_table(snakemake.input.people)
    require_feasible(people, params.solver)
    fit, check = grid_samples(
        people, rows=params.grid_rows, sample=params.grid_sample, seed=params.seed
    )
    model = train_svm(
        fit,
        c_pos=float(snakemake.wildcards.c_pos),
        c_neg=params.c_neg,
        gamma=params.gamma,
        solver=params.solver,
        memory_mb=snakemake.resources.mem_mb,
    )
    write_model(model, snakemake.output.model)
    scores = score_with_svm(check, snakemake.output.model, solver=params.solver)
    write_table(about_people(check, score=scores), snakemake.output.scores)
