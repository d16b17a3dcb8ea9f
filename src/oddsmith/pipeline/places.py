"""Where the workflow's files are, and what a job elsewhere must be told about where a run began."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


def workflow_root(beside: str | None = None) -> Path:
    """The folder of config/, scripts/ and workflow/.

    It is `beside` the Snakefile, unless that was read from a web address. Then it is the installed
    copy: a wheel's own, or the checkout of an editable install.
    """
    if beside and Path(beside, "workflow/schemas").is_dir():
        return Path(beside).resolve()
    return _PACKAGE / "_workflow" if (_PACKAGE / "_workflow").is_dir() else _PACKAGE.parents[1]


def launch_dir(*, is_remote: bool) -> Path:
    """Where the command was typed. A job on a cluster inherits it through the environment."""
    if not is_remote:
        # With --directory, Snakemake has already moved. The shell still knows where it started.
        os.environ["ODDSMITH_LAUNCH_DIR"] = os.environ.get("PWD", str(Path.cwd()))
    return Path(os.environ.get("ODDSMITH_LAUNCH_DIR", Path.cwd()))


def share_source() -> None:
    """Let jobs in a conda environment import this copy: see envs/oddsmith.post-deploy.sh."""
    os.environ["ODDSMITH_SOURCE"] = str(_PACKAGE.parent)
