"""Fit a study's learners in every trial of one problem."""

from pathlib import Path

from oddsmith.pipeline.job import job
from oddsmith.studies.experiment.fitting import refresh_scores

with job(snakemake.log[0]):
    paths = {path.stem: path for path in map(Path, snakemake.output)}
    params = snakemake.params
    refresh_scores(Path(snakemake.input.problem), paths, params.plan, params.code)
