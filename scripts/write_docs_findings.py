"""Write the sections of the further studies as a Markdown page with their figures."""

from oddsmith.files.atomic import copy_file, write_text
from oddsmith.pipeline.job import job
from oddsmith.report.render import as_markdown
from oddsmith.studies.findings import findings_page

with job(snakemake.log[0]):
    inputs = snakemake.input
    write_text(as_markdown(findings_page(inputs, snakemake.params.settings)), snakemake.output.page)
    for source, target in zip(inputs.figures, snakemake.output.figures, strict=True):
        copy_file(source, target)
