"""Write the report as a Markdown page with its figures."""

from oddsmith.files.atomic import copy_file, write_text
from oddsmith.files.stages import read_json, read_table
from oddsmith.pipeline.job import job
from oddsmith.report.render import as_markdown
from oddsmith.studies.drish.document import compose, out_of_fold
from oddsmith.studies.drish.results import read_results

with job(snakemake.log[0]):
    inputs, settings = snakemake.input, snakemake.params.settings
    results = read_results(inputs)
    folds = [
        out_of_fold(results, read_table(path), settings["currency"]) for path in inputs.out_of_fold
    ]
    document = compose(
        results,
        settings,
        sources=read_json(inputs.sources)["files"],
        gift_model=read_json(inputs.gift_model),
        further=folds,
    )
    write_text(as_markdown(document), snakemake.output.page)
    for source, target in zip(inputs.figures, snakemake.output.figures, strict=True):
        copy_file(source, target)
