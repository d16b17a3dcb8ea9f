"""Write the page on whom to mail."""

from oddsmith.campaign.page import mailing_page
from oddsmith.files.atomic import write_text
from oddsmith.files.stages import read_json
from oddsmith.pipeline.job import job
from oddsmith.report.render import as_html

with job(snakemake.log[0]):
    page = mailing_page(
        *map(read_json, snakemake.input.summary), settings=snakemake.params.settings
    )
    write_text(as_html(page, [snakemake.input.figure]), snakemake.output.page)
