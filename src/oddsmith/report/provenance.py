"""The software that ran a study, and the time that it took."""

import os
import platform
from collections import defaultdict
from importlib.metadata import version
from pathlib import Path

from oddsmith.files.stages import read_json
from oddsmith.report.document import Section
from oddsmith.report.table import Table

_PACKAGES = (
    *("oddsmith", "snakemake", "libsvm-official", "numba", "numpy"),
    *("scipy", "pandas", "pyarrow", "scikit-learn", "matplotlib"),
)


def provenance(logs: Path) -> Section:
    """Versions, and the timings that jobs left under `logs`."""
    versions = Table(
        f"On {platform.system()} {platform.machine()} with {os.cpu_count()} cores.",
        ["Software", "Version"],
        [["Python", platform.python_version()], *([name, version(name)] for name in _PACKAGES)],
    )
    return Section("Versions and timings", [versions, _timings(logs)])


def _timings(logs: Path) -> Table:
    by_rule = defaultdict(list)
    for path in logs.rglob("[!.]*.json"):
        by_rule[path.relative_to(logs).parts[0].removesuffix(".json")].append(read_json(path))
    seconds = {rule: [job["seconds"] for job in jobs] for rule, jobs in by_rule.items()}
    return Table(
        "The latest run of each job in this folder, without Python's start-up. Times are by the "
        "clock, so they grow when jobs outnumber cores.",
        ["Rule", "Jobs", "Total (s)", "Longest (s)", "Peak memory (MB)"],
        [
            [
                rule,
                str(len(seconds[rule])),
                f"{sum(seconds[rule]):,.1f}",
                f"{max(seconds[rule]):,.1f}",
                f"{max(job['peak_mb'] for job in by_rule[rule]):,}",
            ]
            for rule in sorted(by_rule, key=lambda rule: -sum(seconds[rule]))
        ],
    )
