# Gifts, decisions and their worth.


rule predict_gifts:
    input:
        people=rules.split.output.people,
        selection=f"{DATA}/{{fit}}/probabilities/naive-bayes.parquet" if settings.heckman else [],
    output:
        model=f"{DATA}/{{fit}}/models/gift.json",
        people=f"{DATA}/{{fit}}/gifts.parquet",
    log:
        f"{LOGS}/predict_gifts/{{fit}}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=500,
    params:
        gift_model=settings.gift_model,
        code=code("predict_gifts"),
    script:
        "../../scripts/predict_gifts.py"


rule decide:
    input:
        people=rules.predict_gifts.output.people,
        probabilities=for_models(PROBABILITIES),
    output:
        decisions=f"{DATA}/{{fit}}/decisions.parquet",
    log:
        f"{LOGS}/decide/{{fit}}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=500,
    params:
        cost=settings.cost,
        code=code("decide"),
    script:
        "../../scripts/decide.py"


DECISIONS = {
    "decisions": f"{DATA}/full/decisions.parquet",
    "folds": expand(rules.decide.output.decisions, fit=FOLDS),
}


rule evaluate_decisions:
    input:
        **DECISIONS,
    output:
        evaluation=report(f"{REPORTS}/tables/evaluation.csv", category="Tables"),
        calibration_rows=report(f"{REPORTS}/tables/calibration_rows.csv", category="Tables"),
        differences=report(f"{REPORTS}/tables/differences.csv", category="Tables"),
    log:
        f"{LOGS}/evaluate_decisions.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=1000,
    params:
        cost=settings.cost,
        calibrator=settings.calibrator,
        bootstrap_rounds=settings.bootstrap_rounds,
        seed=settings.seed,
        code=code("evaluate_decisions"),
    script:
        "../../scripts/evaluate_decisions.py"


rule evaluate:
    """The tables of results."""
    input:
        rules.train.input,
        rules.calibrate.input,
        rules.evaluate_decisions.output,
