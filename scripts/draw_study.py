"""Draw a study's figures."""

from importlib import import_module
from pathlib import Path

from oddsmith import plots
from oddsmith.files.stages import read_tables
from oddsmith.pipeline.job import job

with job(snakemake.log[0]), plots.style():
    study = import_module(f"oddsmith.studies.{snakemake.params.study}.figures")
    figures = study.draw(
        read_tables(snakemake.input.tables), read_tables(snakemake.input.published)
    )
    for name, figure in figures.items():
        if snakemake.params.quick:
            figure.suptitle("A quick run, which settles nothing")
        plots.save_figure(figure, [path for path in snakemake.output if Path(path).stem == name])
