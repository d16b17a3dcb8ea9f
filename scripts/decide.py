"""Decide whom each classifier mails."""

from pathlib import Path

from oddsmith.files.stages import read_table, write_table
from oddsmith.pipeline.job import job
from oddsmith.studies.drish.policies import decide

with job(snakemake.log[0]):
    calibrated = {Path(path).stem: read_table(path) for path in snakemake.input.probabilities}
    decided = decide(read_table(snakemake.input.people), calibrated, snakemake.params.cost)
    write_table(decided, snakemake.output.decisions)
