"""Write the report as a Markdown page with its figures."""

import shutil

from oddsmith.files.atomic import atomic_path, write_text
from oddsmith.files.stages import read_json
from oddsmith.pipeline.job import job
from oddsmith.report.render import as_markdown
from oddsmith.studies.drish.document import compose
from oddsmith.studies.drish.results import read_results

with job(snakemake.log[0]):
    results = read_results(snakemake.input)
    document = compose(
        results,
        snakemake.params.settings,
        sources=read_json(snakemake.input.sources)["files"],
        gift_model=read_json(snakemake.input.gift_model),
    )
    write_text(as_markdown(document), snakemake.output.page)
    for source, target in zip(snakemake.input.figures, snakemake.output.figures, strict=True):
        with atomic_path(target) as draft:
            shutil.copyfile(source, draft)
