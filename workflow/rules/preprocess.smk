# From the raw files to z-scored features.


rule select_features:
    input:
        unpack(raw_files),
    output:
        people=f"{DATA}/selected.parquet",
        sources=f"{DATA}/sources.json",
    log:
        f"{LOGS}/select_features.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=1000,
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
    output:
        people=f"{DATA}/numeric.parquet",
        recipes=f"{DATA}/recipes.json",
    log:
        f"{LOGS}/map_to_numbers.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=1000,
    params:
        recipes=settings.recipes,
        test_share=settings.test_share,
        seed=settings.seed,
        code=code("map_to_numbers"),
    script:
        "../../scripts/map_to_numbers.py"


rule split:
    input:
        people=rules.map_to_numbers.output.people,
    output:
        people=f"{DATA}/{{fit}}/split.parquet",
    log:
        f"{LOGS}/split/{{fit}}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=500,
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
        people=rules.split.output.people,
    output:
        people=f"{DATA}/{{fit}}/scaled.parquet",
        scaler=f"{DATA}/{{fit}}/scaler.json",
    log:
        f"{LOGS}/z_score/{{fit}}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=500,
    params:
        code=code("z_score"),
    script:
        "../../scripts/z_score.py"


rule preprocess:
    """Z-scored features."""
    input:
        expand(rules.z_score.output.people, fit=["full", *FOLDS]),
