"""Join the tables of the questions that run as several jobs."""

import pandas as pd

from oddsmith.files.stages import read_table, write_table
from oddsmith.pipeline.job import job
from oddsmith.studies.questions.seeds import over_seeds

with job(snakemake.log[0]):
    write_table(
        pd.concat(map(read_table, snakemake.input.calibrators)), snakemake.output.calibrators
    )
    runs = pd.concat(map(read_table, snakemake.input.seeds))
    write_table(over_seeds(runs, snakemake.params.c_pos_reference), snakemake.output.seeds)
