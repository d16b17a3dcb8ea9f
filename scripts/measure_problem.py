"""Calibrate one problem's stored scores, and take a study's measurements."""

from importlib import import_module
from pathlib import Path

from oddsmith.files.stages import read_table, write_table
from oddsmith.pipeline.job import job
from oddsmith.studies.experiment.runs import read_runs

with job(snakemake.log[0]):
    plan, problem = snakemake.params.plan, read_table(snakemake.input.problem)
    scores = ((Path(path).stem, read_table(path)) for path in snakemake.input.scores)
    runs = read_runs(problem, scores, plan["experiment"], plan["seed"])
    study = import_module(f"oddsmith.studies.{snakemake.params.study}.measuring")
    for name, table in study.measure(problem, runs, plan).items():
        write_table(table.assign(problem=snakemake.wildcards.problem), snakemake.output[name])
