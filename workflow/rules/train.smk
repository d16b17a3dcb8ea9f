# The C+ grid, the choice by F1, and the models with their scores.

SVM_SETTINGS = "c_neg", "gamma", "solver"


rule try_c_pos:
    input:
        **scaled("full"),
    output:
        model=f"{DATA}/grid/{{c_pos}}.model",
        scores=f"{DATA}/grid/{{c_pos}}.parquet",
    log:
        f"{LOGS}/try_c_pos/{{c_pos}}.log",
    benchmark:
        f"{LOGS}/try_c_pos/{{c_pos}}.tsv"
    conda:
        ENV
    resources:
        **needs(1400),
    params:
        settings=pick(SETTINGS, *SVM_SETTINGS, "grid_rows", "grid_sample", "seed"),
        code=code("try_c_pos", SOLVERS[settings.solver]),
    script:
        "../../scripts/try_c_pos.py"


checkpoint select_c_pos:
    input:
        trials=expand(rules.try_c_pos.output.scores, c_pos=GRID),
    output:
        selection=f"{DATA}/grid/selection.json",
    log:
        f"{LOGS}/select_c_pos.log",
    benchmark:
        f"{LOGS}/select_c_pos.tsv"
    conda:
        ENV
    params:
        grid=list(GRID.values()),
        code=code("select_c_pos"),
    script:
        "../../scripts/select_c_pos.py"


rule f1_table:
    input:
        trials=expand(rules.try_c_pos.output.scores, c_pos=GRID),
    output:
        f1_grid=report(f"{REPORTS}/tables/f1_grid.csv", category="Tables"),
    log:
        f"{LOGS}/f1_table.log",
    benchmark:
        f"{LOGS}/f1_table.tsv"
    conda:
        ENV
    params:
        grid=list(GRID.values()),
        bootstrap_rounds=settings.bootstrap_rounds,
        seed=settings.seed,
        code=code("f1_table"),
    script:
        "../../scripts/f1_table.py"


rule train_svm:
    input:
        **scaled("{fit}"),
    output:
        model=f"{DATA}/{{fit}}/models/{{protocol}}-{{c_pos}}.model",
    log:
        f"{LOGS}/train_svm/{{fit}}/{{protocol}}-{{c_pos}}.log",
    benchmark:
        f"{LOGS}/train_svm/{{fit}}/{{protocol}}-{{c_pos}}.tsv"
    conda:
        ENV
    resources:
        **needs(2200, minutes=180),
    params:
        settings=pick(SETTINGS, *SVM_SETTINGS),
        code=code("train_svm", SOLVERS[settings.solver]),
    script:
        "../../scripts/train_svm.py"


rule score_svm:
    input:
        **scaled("{fit}"),
        model=f"{DATA}/{{fit}}/models/{{svm}}.model",
    output:
        scores=f"{DATA}/{{fit}}/scores/{{svm}}.parquet",
    log:
        f"{LOGS}/score_svm/{{fit}}/{{svm}}.log",
    benchmark:
        f"{LOGS}/score_svm/{{fit}}/{{svm}}.tsv"
    conda:
        ENV
    params:
        solver=settings.solver,
        code=code("score_svm", SOLVERS[settings.solver]),
    script:
        "../../scripts/score_svm.py"


for name, models in [("naive_bayes", [names.NAIVE_BAYES_MODEL]), ("fit_learner", settings.models)]:

    rule:
        name:
            name
        input:
            **scaled("{fit}"),
        output:
            model=f"{DATA}/{{fit}}/models/{{learner}}.json",
            scores=f"{DATA}/{{fit}}/scores/{{learner}}.parquet",
        log:
            f"{LOGS}/{name}/{{fit}}/{{learner}}.log",
        benchmark:
            f"{LOGS}/{name}/{{fit}}/{{learner}}.tsv"
        wildcard_constraints:
            learner="|".join(models) or "$^",
        conda:
            ENV
        params:
            entry=lambda wildcards: settings.learners[wildcards.learner],
            seed=settings.seed,
            code=lambda wildcards: code(
                "fit_learner", *learners(settings.learners[wildcards.learner])
            ),
        script:
            "../../scripts/fit_learner.py"


SCORES = f"{DATA}/{{fit}}/scores/{{model}}.parquet"


rule train:
    """The F1 table, and every model with its scores."""
    input:
        rules.f1_table.output,
        for_models(SCORES, fixed_models),
        for_models(SCORES),
