# From the raw files to z-scored features.


rule select_features:
    input:
        unpack(raw_files),
    output:
        people=f"{DATA}/people.parquet",
        cells=f"{DATA}/selected.parquet",
        sources=f"{DATA}/sources.json",
    log:
        f"{LOGS}/select_features.log",
    benchmark:
        f"{LOGS}/select_features.tsv"
    conda:
        ENV
    resources:
        **needs(1500),
    params:
        layout=settings.layout,
        columns=settings.columns,
        files=pick(settings.files, *PAST),
        code=code("select_features"),
    script:
        "../../scripts/select_features.py"


rule map_to_numbers:
    input:
        people=rules.select_features.output.people,
        cells=rules.select_features.output.cells,
    output:
        **COLUMNS,
    log:
        f"{LOGS}/map_to_numbers.log",
    benchmark:
        f"{LOGS}/map_to_numbers.tsv"
    conda:
        ENV
    resources:
        **needs(1500),
    params:
        recipes=settings.recipes,
        test_share=settings.test_share,
        seed=settings.seed,
        code=code("map_to_numbers"),
    script:
        "../../scripts/map_to_numbers.py"


rule split:
    input:
        people=rules.select_features.output.people,
    output:
        people=f"{DATA}/{{fit}}/split.parquet",
    log:
        f"{LOGS}/split/{{fit}}.log",
    benchmark:
        f"{LOGS}/split/{{fit}}.tsv"
    conda:
        ENV
    params:
        test_share=settings.test_share,
        calibration_share=settings.calibration_share,
        seed=settings.seed,
        fold=fold_of,
        code=code("split"),
    script:
        "../../scripts/split.py"


rule z_score:
    input:
        **dataset("{fit}"),
    output:
        scaled=f"{DATA}/{{fit}}/scaled.parquet",
        scaler=f"{DATA}/{{fit}}/scaler.json",
    log:
        f"{LOGS}/z_score/{{fit}}.log",
    benchmark:
        f"{LOGS}/z_score/{{fit}}.tsv"
    conda:
        ENV
    params:
        code=code("z_score"),
    script:
        "../../scripts/z_score.py"


rule preprocess:
    """Z-scored features."""
    input:
        expand(rules.z_score.output.scaled, fit=["full", *FOLDS]),
