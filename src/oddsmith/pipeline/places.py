"""Where the workflow's files are, and how jobs find what the run began with."""

import hashlib
import os
import shlex
import sys
from pathlib import Path

from oddsmith.files.atomic import atomic_path

_PACKAGE = Path(__file__).parents[1]
_WHEEL_WORKFLOW = _PACKAGE / "_workflow"


def workflow_root(beside: str | None = None) -> Path:
    """The folder of config/, scripts/ and workflow/.

    It is `beside` the Snakefile, unless that was read from a web address. Then it is the installed
    copy: a wheel's own, or the checkout of an editable install.
    """
    if beside and Path(beside, "workflow/schemas").is_dir():
        return Path(beside).resolve()
    return _WHEEL_WORKFLOW if _WHEEL_WORKFLOW.is_dir() else _PACKAGE.parents[1]


def launch_dir(*, is_remote: bool) -> Path:
    """Where the command was typed. A job on a cluster inherits it through the environment."""
    if not is_remote:
        # With --directory, Snakemake has already moved. The shell still knows where it started.
        os.environ["ODDSMITH_LAUNCH_DIR"] = os.environ.get("PWD", str(Path.cwd()))
    return Path(os.environ.get("ODDSMITH_LAUNCH_DIR", Path.cwd()))


def use_plain_python_path() -> None:
    """Snakemake hands Python's path to a shell without quotes, so give it one that needs none."""
    if (quoted := shlex.quote(sys.executable)) != sys.executable:
        launcher = Path(".snakemake", f"python-{hashlib.sha256(quoted.encode()).hexdigest()[:8]}")
        if not launcher.exists():
            with atomic_path(launcher) as draft:
                draft.write_text(f'#!/bin/sh\nexec {quoted} "$@"\n')
                draft.chmod(0o755)
        sys.executable = str(launcher)
