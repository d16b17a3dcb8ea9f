"""Fit the gift model, and give everyone an expected gift."""

from dataclasses import asdict

from oddsmith.columns import about_people
from oddsmith.files.stages import read_table, write_json, write_table
from oddsmith.pipeline.job import job
from oddsmith.studies.drish.amounts import expected_gifts

with job(snakemake.log[0]):
    people = read_table(snakemake.input.people)
    selection = read_table(snakemake.input.selection) if snakemake.input.selection else None
    model, gifts = expected_gifts(people, method=snakemake.params.gift_model, selection=selection)
    write_json(asdict(model), snakemake.output.model)
    write_table(about_people(people, expected_gift=gifts), snakemake.output.people)
