"""Scale the features by their training statistics."""

from oddsmith.features.scaling import fit_scaler, z_score
from oddsmith.features.splits import is_training
from oddsmith.files.stages import read_table, write_json, write_table
from oddsmith.pipeline.job import job

with job(snakemake.log[0]):
    people = read_table(snakemake.input.people)
    scaler = fit_scaler(people[is_training(people)])
    write_json({"features": scaler}, snakemake.output.scaler)
    write_table(z_score(people, scaler), snakemake.output.people)
