# Public classification problems, for the related studies and the sixth question.

supply = Supply(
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
        source="|".join(supply.not_downloaded()),
    localrule: True
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=1500,
    params:
        entry=lambda wildcards: supply.entry(wildcards.source),
    script:
        "../../scripts/download_problem.py"


rule read_problem:
    input:
        lambda wildcards: supply.paths(wildcards.problem),
    output:
        problem=PROBLEM,
    log:
        "logs/problems/read/{problem}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=1500,
    params:
        entry=lambda wildcards: asdict(supply.entry(wildcards.problem)),
        code=code("read_problem"),
    script:
        "../../scripts/read_problem.py"
