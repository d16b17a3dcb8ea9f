"""Write a study's page: as HTML, or as Markdown beside copies of its figures."""

from importlib import import_module
from pathlib import Path

from oddsmith.files.atomic import copy_file, write_text
from oddsmith.files.stages import read_tables
from oddsmith.pipeline.job import job
from oddsmith.report.provenance import provenance
from oddsmith.report.render import as_html, as_markdown
from oddsmith.studies.experiment.page import compose

with job(snakemake.log[0]):
    inputs, params, page = snakemake.input, snakemake.params, snakemake.output.page
    study = import_module(f"oddsmith.studies.{params.study}.document")
    tables, published = read_tables(inputs.tables), read_tables(inputs.published)
    document = compose(study, tables, published, params.plan, params.absent)
    if page.endswith(".html"):
        document.sections.append(provenance(logs=Path(snakemake.log[0]).parent))
        write_text(
            as_html(document, [path for path in inputs.figures if path.endswith(".svg")]), page
        )
    else:
        write_text(as_markdown(document), page)
    for copy in map(Path, snakemake.output.figures):
        copy_file(Path(inputs.figures[0]).with_name(copy.name), copy)
