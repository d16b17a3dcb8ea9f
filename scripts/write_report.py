"""Write the self-contained report, and its verdicts as a table."""

from pathlib import Path

from oddsmith.files.atomic import write_text
from oddsmith.files.stages import read_json, write_table
from oddsmith.pipeline.job import job
from oddsmith.report.provenance import provenance
from oddsmith.report.render import as_html
from oddsmith.studies.drish.document import compose
from oddsmith.studies.drish.results import read_results
from oddsmith.studies.drish.verdicts import judge_claims

with job(snakemake.log[0]):
    results = read_results(snakemake.input)
    document = compose(
        results,
        snakemake.params.settings,
        sources=read_json(snakemake.input.sources)["files"],
        gift_model=read_json(snakemake.input.gift_model),
        notice=snakemake.params.notice,
    )
    document.sections.append(provenance(logs=Path(snakemake.log[0]).parent))
    write_text(as_html(document, snakemake.input.figures), snakemake.output.page)
    write_table(
        judge_claims(results, snakemake.params.settings["currency"]), snakemake.output.verdicts
    )
