# The questions that the paper leaves open. Every SVM here uses the fast solver.

QUESTIONS = study_plan(ROOT, "questions", quick=settings.quick)
QUESTION_TABLES = {
    f"question_{name}": f"{REPORTS}/tables/question_{name}.csv"
    for name in [
        "penalties",
        "kernels",
        "selection",
        "calibrators",
        "timing",
        "other_data",
        "seeds",
        "trees",
    ]
}
SCALED = f"{DATA}/full/scaled.parquet"
GRID_SCORES = f"{DATA}/questions/grids/{{grid}}.parquet"
BROAD_GRID = expand(
    GRID_SCORES,
    grid=["ratios", "sizes", *(f"width-{number}" for number in range(len(QUESTIONS["widths"])))],
)
REFERENCE = pick(SETTINGS, "c_pos_reference", "c_neg", "gamma")
CAMPAIGN = {
    "seed": settings.seed,
    "bins": settings.bins,
    "intervals": settings.naive_bayes_intervals,
    "rounds": settings.bootstrap_rounds,
}


rule question_grid:
    input:
        people=SCALED,
    output:
        scores=GRID_SCORES,
    log:
        f"{LOGS}/question_grid/{{grid}}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=800,
    params:
        paper=REFERENCE | pick(SETTINGS, "c_pos_grid", "grid_rows"),
        plan=pick(QUESTIONS, "sizes", "large_size", "widths", "degrees", "kernel_sizes"),
        seed=settings.seed,
        code=code("question_grid"),
    script:
        "../../scripts/question_grid.py"


rule question_settings:
    input:
        people=SCALED,
        gifts=f"{DATA}/full/gifts.parquet",
        ratios=GRID_SCORES.format(grid="ratios"),
        kernels=GRID_SCORES.format(grid="kernels"),
        broad=BROAD_GRID,
    output:
        penalties=QUESTION_TABLES["question_penalties"],
        kernels=QUESTION_TABLES["question_kernels"],
        selection=QUESTION_TABLES["question_selection"],
    log:
        f"{LOGS}/question_settings.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=800,
    params:
        campaign=CAMPAIGN,
        paper=REFERENCE,
        grid_rows=settings.grid_rows,
        cost=settings.cost,
        code=code("question_settings"),
    script:
        "../../scripts/question_settings.py"


rule question_calibrators:
    input:
        people=SCALED,
        broad=lambda wildcards: BROAD_GRID if wildcards.which == "tuned" else [],
    output:
        table=f"{DATA}/questions/calibrators/{{which}}.csv",
    log:
        f"{LOGS}/question_calibrators/{{which}}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=1200,
    params:
        campaign=CAMPAIGN,
        paper=REFERENCE,
        bin_counts=QUESTIONS["bin_counts"],
        code=code("question_calibrators"),
    script:
        "../../scripts/question_calibrators.py"


rule question_timing:
    input:
        people=SCALED,
    output:
        timing=QUESTION_TABLES["question_timing"],
    log:
        f"{LOGS}/question_timing.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=1400,
    params:
        paper=REFERENCE,
        plan=pick(QUESTIONS, "timed_rows", "timed_copies"),
        seed=settings.seed,
        code=code("question_timing"),
    script:
        "../../scripts/question_timing.py"


rule question_other_data:
    input:
        problems=lambda wildcards: expand(
            PROBLEM, problem=supply.available(QUESTIONS["other_data"])
        ),
    output:
        other_data=QUESTION_TABLES["question_other_data"],
    log:
        f"{LOGS}/question_other_data.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=800,
    params:
        absent=lambda wildcards: supply.absent(QUESTIONS["other_data"]),
        plan=pick(QUESTIONS, "other_data", "other_rows", "sizes", "widths"),
        seed=settings.seed,
        bootstrap_rounds=settings.bootstrap_rounds,
        code=code("question_other_data"),
    script:
        "../../scripts/question_other_data.py"


rule question_seed:
    input:
        people=SCALED,
    output:
        table=f"{DATA}/questions/seeds/{{seed}}.csv",
    log:
        f"{LOGS}/question_seed/{{seed}}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=800,
    params:
        campaign=CAMPAIGN,
        paper=REFERENCE
        | pick(SETTINGS, "c_pos_grid", "c_pos_split", "grid_rows", "calibration_share"),
        code=code("question_seed"),
    script:
        "../../scripts/question_seed.py"


rule question_trees:
    input:
        people=SCALED,
        ratios=GRID_SCORES.format(grid="ratios"),
    output:
        trees=QUESTION_TABLES["question_trees"],
    log:
        f"{LOGS}/question_trees.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=800,
    params:
        campaign=CAMPAIGN,
        paper=REFERENCE,
        bags=QUESTIONS["bags"],
        code=code("question_trees"),
    script:
        "../../scripts/question_trees.py"


rule gather_questions:
    input:
        calibrators=expand(rules.question_calibrators.output, which=["paper", "tuned"]),
        seeds=expand(
            rules.question_seed.output,
            seed=range(settings.seed, settings.seed + QUESTIONS["seeds"]),
        ),
    output:
        calibrators=QUESTION_TABLES["question_calibrators"],
        seeds=QUESTION_TABLES["question_seeds"],
    log:
        f"{LOGS}/gather_questions.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=500,
    params:
        c_pos_reference=settings.c_pos_reference,
        code=code("gather_questions"),
    script:
        "../../scripts/gather_questions.py"


rule draw_questions:
    input:
        **QUESTION_TABLES,
    output:
        expand(
            f"{REPORTS}/figures/{{name}}.{{format}}",
            name=QUESTION_TABLES,
            format=["png", "svg", "pdf"],
        ),
    log:
        f"{LOGS}/draw_questions.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=800,
    params:
        title=settings.title,
        code=code("draw_questions"),
    script:
        "../../scripts/draw_questions.py"
