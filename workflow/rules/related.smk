# The studies on public problems. One set of rules serves them all.

RELATED_PLANS = {name: study_plan(ROOT, name, quick=settings.quick) for name in RELATED}
# For each study: what it measures on each problem, its tables, and its figures.
RELATED_OUTPUTS = {
    "tutorial": ("probabilities", "losses diagrams", "before_and_after"),
    "caruana": (
        "losses diagrams curves",
        "ranking losses learning_curves diagrams",
        "ranking histograms reliability learning_curves",
    ),
    "zitnik": (
        "losses",
        "losses wilcoxon artificial_errors artificial_curves",
        "wilcoxon artificial",
    ),
    "bella": (
        "losses",
        "cal_bin cal_bin_of_means mse ranks weighted multiclass",
        "agreement critical_difference",
    ),
    "leaderboard": ("losses", "ranks losses", "ranks"),
}


def study_code(script, study, part):
    """A param that changes with a script, or with the part of a study that it runs."""
    return code_hash(ROOT / "scripts" / f"{script}.py", f"oddsmith.studies.{study}.{part}")


def for_problems(study, pattern):
    """An input function that fills in {problem} with those of a study that can be had."""
    problems = RELATED_PLANS[study]["problems"]
    return lambda wildcards: expand(pattern, problem=console.available_or_exit(supply, problems))


def absent_from(study):
    return lambda wildcards: supply.absent(RELATED_PLANS[study]["problems"])


for study, described in RELATED_PLANS.items():
    measured, tables, figures = map(str.split, RELATED_OUTPUTS[study])
    measured = {name: f"data/{study}/{name}/{{problem}}.parquet" for name in measured}
    tables = {name: f"reports/{study}/tables/{name}.csv" for name in [*tables, "verdicts"]}
    drawn = expand(
        f"reports/{study}/figures/{{name}}.{{format}}", name=figures, format=["png", "svg", "pdf"]
    )
    published = sorted(ROOT.glob(f"config/published/{described.get('published', study)}/*.csv"))
    whole_plan = described | {"seed": settings.seed, "quick": settings.quick}
    scores = [f"data/{study}/scores/{{problem}}/{name}.parquet" for name in described["learners"]]

    # One job fits all of a problem's learners, and keeps the scores that are still current.
    rule:
        name:
            f"fit_{study}"
        input:
            problem=PROBLEM,
        output:
            [update(path) for path in scores],
        log:
            f"logs/{study}/fit/{{problem}}.log",
        conda:
            ENV
        threads: 1
        resources:
            mem_mb=1000,
        params:
            plan=pick(whole_plan, "experiment", "learners", "seed"),
            code=code("fit_learners"),
        script:
            "../../scripts/fit_learners.py"

    rule:
        name:
            f"measure_{study}"
        input:
            problem=PROBLEM,
            scores=scores,
        output:
            **measured,
        log:
            f"logs/{study}/measure/{{problem}}.log",
        conda:
            ENV
        threads: 1
        resources:
            mem_mb=1000,
        params:
            study=study,
            plan=pick(whole_plan, "experiment", "protocol", "seed"),
            code=study_code("measure_problem", study, "measuring"),
        script:
            "../../scripts/measure_problem.py"

    rule:
        name:
            f"summarise_{study}"
        input:
            measured=for_problems(study, list(measured.values())),
            published=published,
        output:
            **tables,
        log:
            f"logs/{study}/summarise.log",
        conda:
            ENV
        threads: 1
        resources:
            mem_mb=800,
        params:
            study=study,
            plan=pick(whole_plan, "protocol", "seed", "quick"),
            absent=absent_from(study),
            code=study_code("summarise_study", study, "summary"),
        script:
            "../../scripts/summarise_study.py"

    rule:
        name:
            f"draw_{study}"
        input:
            tables=list(tables.values()),
            published=published,
        output:
            drawn,
        log:
            f"logs/{study}/draw.log",
        conda:
            ENV
        threads: 1
        resources:
            mem_mb=800,
        params:
            study=study,
            quick=settings.quick,
            code=study_code("draw_study", study, "figures"),
        script:
            "../../scripts/draw_study.py"

    for name, page, copies in [
        (f"report_{study}", f"reports/{study}/index.html", []),
        (f"docs_{study}", f"docs/results/{study}/README.md", figures),
    ]:

        rule:
            name:
                name
            input:
                tables=list(tables.values()),
                published=published,
                figures=drawn,
            output:
                page=page,
                figures=expand(f"docs/results/{study}/{{name}}.png", name=copies),
            log:
                f"logs/{study}/{name}.log",
            conda:
                ENV
            threads: 1
            resources:
                mem_mb=500,
            params:
                study=study,
                plan=whole_plan,
                absent=absent_from(study),
                code=study_code("write_study", study, "document"),
            script:
                "../../scripts/write_study.py"

    rule:
        name:
            study
        input:
            f"reports/{study}/index.html",
            drawn,
