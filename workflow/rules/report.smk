# Figures, tables to paste, and the report.


FIGURES = [
    "summary",
    "f1_grid",
    "bin_probabilities",
    "lift_test",
    "lift_train",
    "reliability",
    "profit",
]
PAPER_TABLES = ["f1_grid", "bin_probabilities", "evaluation"]
RESULTS = {
    name: f"{REPORTS}/tables/{name}.csv"
    for name in [*PAPER_TABLES, "calibration_rows", "differences"]
}
PUBLISHED = {
    f"published_{name}": ROOT / "config/published" / settings.published / f"{name}.csv"
    for name in (PAPER_TABLES if settings.published else [])
}


wildcard_constraints:
    figure="|".join(FIGURES),


rule draw_figure:
    input:
        **RESULTS,
        **PUBLISHED,
        **DECISIONS,
    output:
        png=report(f"{REPORTS}/figures/{{figure}}.png", category="Figures"),
        svg=f"{REPORTS}/figures/{{figure}}.svg",
        pdf=f"{REPORTS}/figures/{{figure}}.pdf",
    log:
        f"{LOGS}/draw_figure/{{figure}}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=800,
    params:
        title=settings.title,
        currency=settings.currency,
        cost=settings.cost,
        code=code("draw_figure"),
    script:
        "../../scripts/draw_figure.py"


rule paste_tables:
    input:
        **RESULTS,
    output:
        expand(f"{REPORTS}/tables/{{name}}.{{format}}", name=PAPER_TABLES, format=["md", "tex"]),
    log:
        f"{LOGS}/paste_tables.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=500,
    params:
        title=settings.title,
        currency=settings.currency,
        code=code("paste_tables"),
    script:
        "../../scripts/paste_tables.py"


rule write_report:
    input:
        unpack(findings_tables),
        **RESULTS,
        **PUBLISHED,
        sources=rules.select_features.output.sources,
        gift_model=f"{DATA}/full/models/gift.json",
        figures=expand(rules.draw_figure.output.svg, figure=FIGURES),
        further_figures=findings_figures("svg"),
        mailing=[] if settings.is_shipped else MAILING_SUMMARY,
        mailing_figure=[] if settings.is_shipped else rules.draw_mailing.output.svg,
    output:
        page=report(f"{REPORTS}/index.html", category="Report"),
        verdicts=report(f"{REPORTS}/tables/verdicts.csv", category="Tables"),
    log:
        f"{LOGS}/write_report.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=500,
    params:
        settings=SETTINGS,
        notice=plan.notice,
        code=code("write_report"),
    script:
        "../../scripts/write_report.py"


rule figures:
    """Every figure as PNG, SVG and PDF."""
    input:
        rules.evaluate.input,
        expand(rules.draw_figure.output, figure=FIGURES),
        findings_figures("png"),


rule report:
    """The whole study."""
    input:
        rules.figures.input,
        rules.paste_tables.output,
        rules.write_report.output,
        [] if settings.is_shipped else rules.mailing.input,


rule questions:
    """The study, with the paper's open questions."""
    input:
        rules.report.input,
        rules.draw_questions.output,


rule best:
    """The study, with the search for the most profitable policy."""
    input:
        rules.report.input,
        rules.draw_best.output,
