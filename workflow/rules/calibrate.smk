# From scores to probabilities.


rule calibrate_scores:
    input:
        scores=SCORES,
    output:
        calibrator=f"{DATA}/{{fit}}/calibrators/{{model}}.json",
        probabilities=f"{DATA}/{{fit}}/probabilities/{{model}}.parquet",
    log:
        f"{LOGS}/calibrate_scores/{{fit}}/{{model}}.log",
    benchmark:
        f"{LOGS}/calibrate_scores/{{fit}}/{{model}}.tsv"
    conda:
        ENV
    params:
        settings=pick(SETTINGS, *CALIBRATOR_SETTINGS),
        code=code("calibrate_scores"),
    script:
        "../../scripts/calibrate_scores.py"


PROBABILITIES = f"{DATA}/{{fit}}/probabilities/{{model}}.parquet"


rule bin_table:
    input:
        probabilities=for_models(PROBABILITIES),
    output:
        bin_probabilities=report(f"{REPORTS}/tables/bin_probabilities.csv", category="Tables"),
    log:
        f"{LOGS}/bin_table.log",
    benchmark:
        f"{LOGS}/bin_table.tsv"
    conda:
        ENV
    params:
        bins=settings.bins,
        code=code("bin_table"),
    script:
        "../../scripts/bin_table.py"


rule calibrate:
    """Calibrators, probabilities and the table of bins."""
    input:
        rules.bin_table.output,
        for_models(PROBABILITIES, fixed_models),
