"""Tabulate each model's probability by bin."""

from pathlib import Path

from oddsmith.files.stages import read_table, write_table
from oddsmith.pipeline.job import job
from oddsmith.studies.drish.calibration import bin_table

with job(snakemake.log[0]):
    calibrated = {Path(path).stem: read_table(path) for path in snakemake.input.probabilities}
    write_table(bin_table(calibrated, snakemake.params.bins), snakemake.output.bin_probabilities)
