"""Judge the searched policy, and print how it did."""

import pandas as pd

from oddsmith.files.stages import read_table, write_table
from oddsmith.pipeline.job import job
from oddsmith.studies.best.judging import judge_policies, with_fold_choices
from oddsmith.studies.best.section import announcement

with job(snakemake.log[0]):
    inputs, params = snakemake.input, snakemake.params
    repeats = [*map(read_table, inputs.repeats)]
    policies = pd.concat(
        judge_policies(
            tables, split, cost=params.cost, rounds=params.bootstrap_rounds, seed=params.seed
        )
        for split, tables in (("cv", repeats), ("test", [read_table(inputs.test)]))
    )
    write_table(policies, snakemake.output.best_policies)
    write_table(with_fold_choices(read_table(inputs.tried), repeats), snakemake.output.best_search)
    cup = read_table(inputs.published_cup) if inputs.get("published_cup") else None
    print(announcement(policies, cup, params.cost, params.currency))
