# Public classification problems, for the related studies and the sixth question.

problem_source = ProblemSource(
    ROOT / "config/problems.yaml",
    plan.problem_folders,
    offline=settings.offline,
    may_probe=not workflow.remote_exec,
)
PROBLEM = "data/problems/{problem}.parquet"


wildcard_constraints:
    problem=r"[\w-]+",


rule download_problem:
    output:
        folder=directory(f"{DOWNLOADS}/{{source}}"),
    log:
        "logs/problems/download/{source}.log",
    wildcard_constraints:
        source="|".join(problem_source.not_downloaded()),
    localrule: True
    conda:
        ENV
    params:
        entry=lambda wildcards: problem_source.entry(wildcards.source),
    script:
        "../../scripts/download_problem.py"


rule read_problem:
    input:
        lambda wildcards: problem_source.paths(wildcards.problem),
    output:
        problem=PROBLEM,
    log:
        "logs/problems/read/{problem}.log",
    benchmark:
        "logs/problems/read/{problem}.tsv"
    conda:
        ENV
    resources:
        **needs(1500),
    params:
        entry=lambda wildcards: asdict(problem_source.entry(wildcards.problem)),
        code=code("read_problem"),
    script:
        "../../scripts/read_problem.py"
