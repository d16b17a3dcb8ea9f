"""Fit naive Bayes, and score everyone by its log-odds."""

from dataclasses import asdict

from oddsmith.columns import about_people, feature_matrix
from oddsmith.features.splits import rows_to_fit
from oddsmith.files.stages import read_table, write_json, write_table
from oddsmith.learners.naive_bayes import NaiveBayes
from oddsmith.pipeline.job import job

with job(snakemake.log[0]):
    people = read_table(snakemake.input.people)
    rows = rows_to_fit(people, "all")
    model = NaiveBayes.fit(
        feature_matrix(rows), rows["label"].to_numpy(), intervals=snakemake.params.intervals
    )
    write_json(asdict(model), snakemake.output.model)
    scores = model.log_odds(feature_matrix(people))
    write_table(about_people(people, score=scores), snakemake.output.scores)
