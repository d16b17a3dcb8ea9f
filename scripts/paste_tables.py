"""Write the paper's three tables as Markdown and LaTeX."""

from pathlib import Path

from oddsmith.files.atomic import write_text
from oddsmith.pipeline.job import job
from oddsmith.studies.drish.results import read_results
from oddsmith.studies.drish.tables import paper_tables

with job(snakemake.log[0]):
    tables = paper_tables(
        read_results(snakemake.input), snakemake.params.title, snakemake.params.currency
    )
    for path in map(Path, snakemake.output):
        table = tables[path.stem]
        write_text(table.latex() if path.suffix == ".tex" else table.markdown(), path)
