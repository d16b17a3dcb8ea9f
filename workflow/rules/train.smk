# The C+ grid, the choice by F1, and the models with their scores.


rule try_c_pos:
    input:
        people=f"{DATA}/full/scaled.parquet",
    output:
        model=f"{DATA}/grid/{{c_pos}}.model",
        scores=f"{DATA}/grid/{{c_pos}}.parquet",
    log:
        f"{LOGS}/try_c_pos/{{c_pos}}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=1400,
    params:
        c_neg=settings.c_neg,
        gamma=settings.gamma,
        solver=settings.solver,
        grid_rows=settings.grid_rows,
        grid_sample=settings.grid_sample,
        seed=settings.seed,
        code=code("try_c_pos", solver=True),
    script:
        "../../scripts/try_c_pos.py"


checkpoint select_c_pos:
    input:
        trials=expand(rules.try_c_pos.output.scores, c_pos=GRID),
    output:
        selection=f"{DATA}/grid/selection.json",
    log:
        f"{LOGS}/select_c_pos.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=500,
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
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=500,
    params:
        grid=list(GRID.values()),
        bootstrap_rounds=settings.bootstrap_rounds,
        seed=settings.seed,
        code=code("f1_table"),
    script:
        "../../scripts/f1_table.py"


rule train_svm:
    input:
        people=rules.z_score.output.people,
    output:
        model=f"{DATA}/{{fit}}/models/{{protocol}}-{{c_pos}}.model",
    log:
        f"{LOGS}/train_svm/{{fit}}/{{protocol}}-{{c_pos}}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=2200,
    params:
        c_neg=settings.c_neg,
        gamma=settings.gamma,
        solver=settings.solver,
        code=code("train_svm", solver=True),
    script:
        "../../scripts/train_svm.py"


rule score_svm:
    input:
        people=rules.z_score.output.people,
        model=f"{DATA}/{{fit}}/models/{{svm}}.model",
    output:
        scores=f"{DATA}/{{fit}}/scores/{{svm}}.parquet",
    log:
        f"{LOGS}/score_svm/{{fit}}/{{svm}}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=500,
    params:
        solver=settings.solver,
        code=code("score_svm", solver=True),
    script:
        "../../scripts/score_svm.py"


rule naive_bayes:
    input:
        people=rules.z_score.output.people,
    output:
        model=f"{DATA}/{{fit}}/models/naive-bayes.json",
        scores=f"{DATA}/{{fit}}/scores/naive-bayes.parquet",
    log:
        f"{LOGS}/naive_bayes/{{fit}}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=500,
    params:
        intervals=settings.naive_bayes_intervals,
        code=code("naive_bayes"),
    script:
        "../../scripts/naive_bayes.py"


SCORES = f"{DATA}/{{fit}}/scores/{{model}}.parquet"


rule train:
    """The F1 table, and every model with its scores."""
    input:
        rules.f1_table.output,
        for_models(SCORES, fixed_models),
        for_models(SCORES),
