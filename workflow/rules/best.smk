# The search for the most profitable policy.

BEST = study_plan(ROOT, "best", quick=settings.quick)
SEARCH = pick(BEST, "models", "calibrators", "gift_models", "inner_folds", "outer_folds")
PAPER = REFERENCE | pick(
    SETTINGS, "calibration_share", "bins", "naive_bayes_intervals", "gift_model"
)
BEST_TABLES = {name: f"{REPORTS}/tables/{name}.csv" for name in ["best_policies", "best_search"]}
CUP = {"published_cup": ROOT / "config/published/kdd-cup-1998.csv"} if settings.published else {}


rule best_choose:
    input:
        people=f"{DATA}/full/split.parquet",
    output:
        choice=f"{DATA}/best/choice.json",
        tried=f"{DATA}/best/tried.csv",
    log:
        f"{LOGS}/best_choose.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=800,
    params:
        plan=SEARCH,
        seed=settings.seed,
        code=code("best_choose"),
    script:
        "../../scripts/best_choose.py"


rule best_test:
    input:
        people=f"{DATA}/full/split.parquet",
        choice=rules.best_choose.output.choice,
    output:
        predicted=f"{DATA}/best/test.parquet",
    log:
        f"{LOGS}/best_test.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=800,
    params:
        plan=SEARCH,
        paper=PAPER,
        seed=settings.seed,
        code=code("best_test"),
    script:
        "../../scripts/best_test.py"


rule best_repeat:
    input:
        people=f"{DATA}/full/split.parquet",
    output:
        predicted=f"{DATA}/best/repeats/{{seed}}.parquet",
    log:
        f"{LOGS}/best_repeat/{{seed}}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=800,
    params:
        plan=SEARCH,
        paper=PAPER,
        code=code("best_repeat"),
    script:
        "../../scripts/best_repeat.py"


rule best_judge:
    input:
        **CUP,
        repeats=expand(
            rules.best_repeat.output, seed=range(settings.seed, settings.seed + BEST["repeats"])
        ),
        test=rules.best_test.output.predicted,
        tried=rules.best_choose.output.tried,
    output:
        **BEST_TABLES,
    log:
        f"{LOGS}/best_judge.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=800,
    params:
        cost=settings.cost,
        currency=settings.currency,
        bootstrap_rounds=settings.bootstrap_rounds,
        seed=settings.seed,
        code=code("best_judge"),
    script:
        "../../scripts/best_judge.py"


rule draw_best:
    input:
        policies=BEST_TABLES["best_policies"],
    output:
        multiext(f"{REPORTS}/figures/best", ".png", ".svg", ".pdf"),
    log:
        f"{LOGS}/draw_best.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=500,
    params:
        title=settings.title,
        currency=settings.currency,
        code=code("draw_best"),
    script:
        "../../scripts/draw_best.py"
