"""Fit a calibrator to one model's scores, and apply it to everyone."""

from oddsmith.files.stages import read_table, write_table
from oddsmith.pipeline.job import job
from oddsmith.saving import save
from oddsmith.studies.drish.calibration import fit_calibrator

with job(snakemake.log[0]):
    scored = read_table(snakemake.input.scores)
    calibrator = fit_calibrator(
        scored,
        snakemake.wildcards.model,
        method=snakemake.params.calibrator,
        bins=snakemake.params.bins,
        seed=snakemake.params.seed,
        options=snakemake.params.options,
    )
    save(calibrator, snakemake.output.calibrator)
    probabilities = calibrator.predict(scored["score"])
    write_table(scored.assign(probability=probabilities), snakemake.output.probabilities)
