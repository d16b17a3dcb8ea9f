"""Write the self-contained report, and its verdicts as a table."""

from pathlib import Path

from oddsmith.campaign.page import mailing_sections
from oddsmith.files.atomic import write_text
from oddsmith.files.stages import read_json, write_table
from oddsmith.pipeline.job import job
from oddsmith.report.provenance import provenance
from oddsmith.report.render import as_html
from oddsmith.studies.drish.document import compose
from oddsmith.studies.drish.results import read_results
from oddsmith.studies.drish.verdicts import judge_claims
from oddsmith.studies.findings import findings

with job(snakemake.log[0]):
    inputs, settings = snakemake.input, snakemake.params.settings
    results = read_results(inputs)
    document = compose(
        results,
        settings,
        sources=read_json(inputs.sources)["files"],
        gift_model=read_json(inputs.gift_model),
        notice=snakemake.params.notice,
        further=findings(inputs, settings),
    )
    pictures = [*inputs.figures, *inputs.further_figures]
    if inputs.mailing:
        document.sections[:0] = mailing_sections(*map(read_json, inputs.mailing), settings=settings)
        pictures.append(inputs.mailing_figure)
    document.sections.append(provenance(logs=Path(snakemake.log[0]).parent))
    write_text(as_html(document, pictures), snakemake.output.page)
    write_table(judge_claims(results, settings["currency"]), snakemake.output.verdicts)
