"""Fit the models for one unit of a study."""

from importlib import import_module

from oddsmith.pipeline.job import job
from oddsmith.studies import Job

with job(snakemake.log[0]):
    params = snakemake.params
    unit = Job(
        snakemake.wildcards.unit, snakemake.input, params.plan, snakemake.output, params.code
    )
    import_module(params.module).fit(unit)
