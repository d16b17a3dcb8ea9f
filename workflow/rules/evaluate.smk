# Gifts, decisions and their worth.


rule predict_gifts:
    input:
        **dataset("{fit}"),
        selection=f"{DATA}/{{fit}}/probabilities/naive-bayes.parquet" if settings.heckman else [],
    output:
        model=f"{DATA}/{{fit}}/gift.json",
        people=f"{DATA}/{{fit}}/gifts.parquet",
    log:
        f"{LOGS}/predict_gifts/{{fit}}.log",
    benchmark:
        f"{LOGS}/predict_gifts/{{fit}}.tsv"
    conda:
        ENV
    params:
        gift_model=settings.gift_model,
        seed=settings.seed,
        code=code("predict_gifts", module_of(GIFT_MODELS[settings.gift_model])),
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
    benchmark:
        f"{LOGS}/decide/{{fit}}.tsv"
    conda:
        ENV
    params:
        cost=settings.cost,
        code=code("decide"),
    script:
        "../../scripts/decide.py"


DECISIONS = expand(rules.decide.output.decisions, fit=["full", *FOLDS])


rule evaluate_decisions:
    input:
        decisions=DECISIONS,
        selection=f"{DATA}/grid/selection.json",
    output:
        evaluation=report(f"{REPORTS}/tables/evaluation.csv", category="Tables"),
        calibration_rows=report(f"{REPORTS}/tables/calibration_rows.csv", category="Tables"),
        differences=report(f"{REPORTS}/tables/differences.csv", category="Tables"),
        out_of_fold=[f"{DATA}/out_of_fold.csv"] if FOLDS else [],
    log:
        f"{LOGS}/evaluate_decisions.log",
    benchmark:
        f"{LOGS}/evaluate_decisions.tsv"
    conda:
        ENV
    resources:
        **needs(1500),
    params:
        cost=settings.cost,
        calibrator=settings.calibrator,
        run=pick(SETTINGS, "solver", "folds"),
        rounds=settings.bootstrap_rounds,
        seed=settings.seed,
        code=code("evaluate_decisions"),
    script:
        "../../scripts/evaluate_decisions.py"


rule save_policy:
    """One of the study's classifiers as a campaign, made only when its file is asked for."""
    input:
        unpack(stored_svm),
        **dataset("full"),
    output:
        campaign=f"{REPORTS}/campaigns/{{model}}.json",
    log:
        f"{LOGS}/save_policy/{{model}}.log",
    benchmark:
        f"{LOGS}/save_policy/{{model}}.tsv"
    conda:
        ENV
    params:
        settings=PAPER,
        code=code("save_policy", *MODEL_CODE),
    script:
        "../../scripts/save_policy.py"


rule evaluate:
    """The tables of results."""
    input:
        rules.train.input,
        rules.calibrate.input,
        rules.evaluate_decisions.output,
