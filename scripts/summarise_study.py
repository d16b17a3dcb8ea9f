"""Turn a study's measurements into its tables and verdicts."""

from importlib import import_module

from oddsmith.files.stages import read_tables, write_table
from oddsmith.pipeline.job import job, logger
from oddsmith.studies.experiment.runs import read_measurements

with job(snakemake.log[0]):
    inputs, plan = snakemake.input, snakemake.params.plan
    for problem, reason in snakemake.params.absent.items():
        logger.warning("Leaving out %s: %s.", problem, reason)
    study = import_module(f"oddsmith.studies.{snakemake.params.study}.summary")
    tables = study.summarise(
        read_measurements(inputs.measured), read_tables(inputs.published), plan
    )
    for name, table in tables.items():
        write_table(table.assign(quick=True) if plan["quick"] else table, snakemake.output[name])
