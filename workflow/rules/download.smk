# A rule for each file that is missing. Files at hand have none, so nothing can replace them.

for role, urls in plan.downloads.items():

    rule:
        name:
            f"download_{role}"
        output:
            file=plan.paths[role],
        log:
            f"{LOGS}/download/{role}.log",
        conda:
            ENV
        threads: 1
        resources:
            mem_mb=500,
        params:
            urls=urls,
            layout=settings.layout,
            labelled=role != "test" or "test_labels" not in settings.files,
            expect=settings.files[role].get("expect", {}),
        script:
            "../../scripts/download.py"
