"""Judge the probabilities and the decisions."""

from oddsmith.files.stages import read_table, write_table
from oddsmith.pipeline.job import job
from oddsmith.studies.drish.evaluation import evaluate
from oddsmith.studies.drish.samples import samples

with job(snakemake.log[0]):
    params = snakemake.params
    judged = samples(
        read_table(snakemake.input.decisions), [*map(read_table, snakemake.input.folds)]
    )
    results = evaluate(judged, cost=params.cost, rounds=params.bootstrap_rounds, seed=params.seed)
    write_table(
        results.evaluation.assign(calibrator=params.calibrator), snakemake.output.evaluation
    )
    write_table(results.calibration_rows, snakemake.output.calibration_rows)
    write_table(results.differences, snakemake.output.differences)
