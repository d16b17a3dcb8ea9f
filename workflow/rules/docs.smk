# Copies of a run's results for the manual.

DOCS = f"docs/results/{settings.dataset}"
OUT_OF_FOLD = f"{DOCS}/out_of_fold.csv"
FINDINGS_FIGURES = [*QUESTION_TABLES, "best"]


rule docs:
    """The report as Markdown, with any out-of-fold profit that a run with folds has left."""
    input:
        **RESULTS,
        **PUBLISHED,
        sources=rules.select_features.output.sources,
        gift_model=f"{DATA}/full/models/gift.json",
        figures=expand(rules.draw_figure.output.png, figure=FIGURES),
        out_of_fold=[OUT_OF_FOLD] if Path(OUT_OF_FOLD).exists() and not FOLDS else [],
    output:
        page=f"{DOCS}/README.md",
        figures=expand(f"{DOCS}/{{figure}}.png", figure=FIGURES),
    log:
        f"{LOGS}/docs.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=500,
    params:
        settings=SETTINGS,
        code=code("write_docs"),
    script:
        "../../scripts/write_docs.py"


if FOLDS:

    rule docs_folds:
        input:
            evaluation=RESULTS["evaluation"],
        output:
            table=OUT_OF_FOLD,
        log:
            f"{LOGS}/docs_folds.log",
        conda:
            ENV
        threads: 1
        resources:
            mem_mb=500,
        params:
            solver=settings.solver,
            folds=settings.folds,
            code=code("write_docs_folds"),
        script:
            "../../scripts/write_docs_folds.py"


rule docs_findings:
    input:
        **QUESTION_TABLES,
        **BEST_TABLES,
        **CUP,
        figures=expand(f"{REPORTS}/figures/{{figure}}.png", figure=FINDINGS_FIGURES),
    output:
        page=f"{DOCS}/findings.md",
        figures=expand(f"{DOCS}/{{figure}}.png", figure=FINDINGS_FIGURES),
    log:
        f"{LOGS}/docs_findings.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=500,
    params:
        settings=SETTINGS,
        code=code("write_docs_findings"),
    script:
        "../../scripts/write_docs_findings.py"
