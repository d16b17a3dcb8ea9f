"""The plans of the further studies, from config/studies."""

import re
from pathlib import Path
from typing import Any

from oddsmith.pipeline.schemas import read_yaml

# The studies that run on public problems, and so need no campaign data set.
RELATED = ("tutorial", "caruana", "zitnik", "bella", "leaderboard")
PROBLEMS = "problems"
# Folders of data/ that no campaign can have.
TAKEN_NAMES = ("raw", PROBLEMS, *RELATED)


def study_plan(root: Path, name: str, *, quick: bool) -> dict[str, Any]:
    """A study's grids. With `quick`, its small ones take their place."""
    plan = read_yaml(root / "config/studies" / f"{name}.yaml")
    small = plan.pop("quick")
    return plan | small if quick else plan


def is_related(target: str) -> bool:
    """Whether a target, such as bella, docs_bella or a file under reports/bella, is theirs."""
    names = "|".join([*RELATED, PROBLEMS])
    return bool(re.fullmatch(rf"(\w+_)?({names})|(data|reports|docs/results)/({names})/.*", target))
