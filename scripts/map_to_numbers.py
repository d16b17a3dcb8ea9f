"""Turn cells as typed into features and gift inputs."""

from oddsmith.features.mapping import map_to_numbers
from oddsmith.files.stages import read_json, read_table, write_table
from oddsmith.pipeline.job import job

with job(snakemake.log[0]):
    files = read_json(snakemake.input.sources)["files"]
    people = map_to_numbers(
        read_table(snakemake.input.people),
        snakemake.params.features,
        snakemake.params.gift_inputs,
        file_names={role: file["path"] for role, file in files.items()},
        further_features=snakemake.params.further_features,
    )
    write_table(people, snakemake.output.people)
