"""Settle what kind each column is, and map it to numbers."""

from oddsmith.datasets.selection import as_typed
from oddsmith.features.kinds import settle_recipes
from oddsmith.features.mapping import map_to_numbers
from oddsmith.features.splits import is_held_out
from oddsmith.files.stages import read_table, write_json, write_table
from oddsmith.pipeline.job import job

with job(snakemake.log[0]):
    people, params = read_table(snakemake.input.people), snakemake.params
    training = people[~is_held_out(people, params.test_share, params.seed)]
    recipes = settle_recipes(params.recipes, as_typed(training, "train"))
    write_json({"recipes": recipes}, snakemake.output.recipes)
    write_table(map_to_numbers(people, recipes), snakemake.output.people)
