"""Train one SVM."""

from oddsmith.features.splits import rows_to_fit
from oddsmith.files.stages import read_table
from oddsmith.pipeline.job import job
from oddsmith.studies.drish.training import require_feasible, train_svm
from oddsmith.svm.model_file import write_model

with job(snakemake.log[0]):
    params, people = snakemake.params, read_table(snakemake.input.people)
    require_feasible(people, params.solver)
    model = train_svm(
        rows_to_fit(people, snakemake.wildcards.protocol),
        c_pos=float(snakemake.wildcards.c_pos),
        c_neg=params.c_neg,
        gamma=params.gamma,
        solver=params.solver,
        memory_mb=snakemake.resources.mem_mb,
    )
    write_model(model, snakemake.output.model)
