"""Draw each question's figure in every format."""

from pathlib import Path

from oddsmith.files.stages import read_table
from oddsmith.pipeline.job import job
from oddsmith.plots import save_figure
from oddsmith.studies.questions.figures import draw

with job(snakemake.log[0]):
    for name, path in snakemake.input.items():
        figure = draw(name.removeprefix("question_"), read_table(path), snakemake.params.title)
        save_figure(figure, [output for output in snakemake.output if Path(output).stem == name])
