"""The plans of the further studies, from config/studies."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from oddsmith.datasets.search import find_file, package_folders
from oddsmith.pipeline.plan import Plan
from oddsmith.pipeline.schemas import read_yaml


def study_plan(root: Path, name: str, *, quick: bool) -> dict[str, Any]:
    """A study's grids. With `quick`, its small ones take their place."""
    plan = read_yaml(root / "config/studies" / f"{name}.yaml")
    small = plan.pop("quick")
    return plan | small if quick else plan


def find_problems(problems: Mapping[str, Mapping[str, Any]], plan: Plan) -> dict[str, str]:
    """The path of each problem whose file is at hand."""
    found = {
        name: find_file(
            [problem["file"]], [*plan.folders, *package_folders(problem.get("package"))]
        )
        for name, problem in problems.items()
    }
    return {name: str(path) for name, path in found.items() if path}
