"""The start and end of a run, as the person at the terminal sees them."""

import fcntl
import os
import sys
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from oddsmith.errors import InputError
from oddsmith.pipeline.plan import Plan, make_plan, remember_data_dir

_held_locks: list[IO[str]] = []


def plan_or_exit(config: Mapping[str, Any], *, root: Path) -> Plan:
    """Plan the run and announce a fallback. Bad settings end the program with their message."""
    # With --directory, Snakemake has already moved. The shell still knows where it started.
    launch_dir = Path(os.environ.get("PWD", root))
    try:
        plan = make_plan(config, root=root, launch_dir=launch_dir)
    except InputError as error:
        sys.exit(f"Error: {error}")
    _announce(plan.notice)
    return plan


def begin(plan: Plan) -> None:
    """Claim the data set's folder for this run."""
    _lock(plan)
    remember_data_dir(plan.settings)


def _lock(plan: Plan) -> None:
    """Keep other runs off this data set. The system frees the lock however this process ends."""
    path = Path("data", plan.settings.dataset, ".lock")
    path.parent.mkdir(parents=True, exist_ok=True)
    _held_locks.append(path.open("w"))
    try:
        fcntl.flock(_held_locks[-1], fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        sys.exit(
            f"Error: another run is writing to {path.parent.resolve()}. "
            "Wait for it, or give this run a folder of its own with --directory."
        )
    except OSError:
        _announce("This file system has no locks. Start no second run in this folder.")


def conclude(plan: Plan) -> None:
    """Say where the report is, and repeat a fallback."""
    report = Path("reports", plan.settings.dataset, "index.html")
    if report.exists():
        print(f"\nThe report is {report.resolve()}", file=sys.stderr)
    _announce(plan.notice)


def _announce(notice: str) -> None:
    if notice:
        wrapped = textwrap.fill(notice, 96, break_long_words=False, break_on_hyphens=False)
        print("\n" + textwrap.indent(wrapped, "! ") + "\n", file=sys.stderr)
