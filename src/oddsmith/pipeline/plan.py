"""Decide, before any work, which data set runs and where its files come from."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from oddsmith.data.download import any_reachable, find_file, package_folders
from oddsmith.errors import InputError
from oddsmith.files.atomic import write_text
from oddsmith.pipeline.settings import Settings, check_config, load_settings, shipped_definition
from oddsmith.studies.table import PROBLEMS, is_related

_PREFERRED, _FALLBACK = "kdd98", "charity"
_DOWNLOADS = Path("data/raw")


@dataclass(frozen=True)
class Plan:
    """`paths` has each file by role. Those that are still to be fetched are in `downloads` too."""

    settings: Settings
    folders: list[Path]
    paths: dict[str, str]
    downloads: dict[str, list[str]]
    notice: str = ""

    def claims(self, targets: Collection[str]) -> list[str]:
        """The folders of data/ that stand for what a run of `targets` writes."""
        wanted = {PROBLEMS if is_related(name) else self.settings.dataset for name in targets}
        return sorted(wanted or [self.settings.dataset])

    @property
    def problem_folders(self) -> list[Path]:
        """Where to look for public problems."""
        return [*self.folders, *map(Path, filter(None, [_earlier_data_dir(PROBLEMS)]))]

    @property
    def recorded_settings(self) -> dict[str, Any]:
        """The settings for the report: all but those that only say where files are."""
        places = ("data_dir", "offline", "mirrors", "package", "is_shipped")
        return {name: value for name, value in asdict(self.settings).items() if name not in places}


def make_plan(
    config: Mapping[str, Any], *, root: Path, launch_dir: Path, may_probe: bool = True
) -> Plan:
    """Plan a run from the working directory. `launch_dir` is where the command was typed.

    A job on a cluster plans again, and may not probe: what could be downloaded has been by then,
    and the node's own network must change nothing.
    """
    checked = check_config(config, root)
    if "data_dir" in checked:
        folder = _existing("data_dir", checked["data_dir"], launch_dir)
        if not folder.is_dir():
            raise InputError(f"data_dir must be a folder, but {folder} is a file. Name its folder.")
        checked["data_dir"] = str(folder)

    def plan_for(dataset: str) -> Plan:
        if dataset.endswith((".yaml", ".yml")):
            definition = _existing("dataset", dataset, launch_dir)
            return _locate(load_settings(checked, definition, root), beside=definition.parent)
        return _locate(load_settings(checked, shipped_definition(dataset, root), root))

    named = "dataset" in checked
    plan = plan_for(checked.get("dataset", _PREFERRED))
    obstacle = _obstacle(plan, lambda urls: named or (may_probe and any_reachable(urls)))
    if not obstacle:
        return plan
    if named:
        raise InputError(f"{obstacle} {_how_to_supply(plan)}")
    notice = (
        f'This run uses "{_FALLBACK}", not the KDD Cup 1998 data. {obstacle} {_how_to_supply(plan)}'
    )
    return replace(plan_for(_FALLBACK), notice=notice)


def _existing(setting: str, path: str, launch_dir: Path) -> Path:
    """`path` from the working directory, as is Snakemake's way, or else from `launch_dir`."""
    given = Path(path).expanduser()
    tried = list(dict.fromkeys((base / given).resolve() for base in (Path.cwd(), launch_dir)))
    for candidate in tried:
        if candidate.exists():
            return candidate
    raise InputError(
        f"{setting} does not exist: tried {' and '.join(map(str, tried))}. Correct it."
    )


def _locate(settings: Settings, beside: Path | None = None) -> Plan:
    data_dir = settings.data_dir or _earlier_data_dir(settings.dataset)
    folders = [Path(data_dir)] if data_dir else []
    folders += [_DOWNLOADS / settings.dataset, _DOWNLOADS, *package_folders(settings.package)]
    folders += [beside] if beside else []
    paths, downloads = {}, {}
    for role, file in settings.files.items():
        names = file["names"]
        found = find_file(names, folders)
        if not found and beside and not settings.mirrors:
            raise InputError(
                f'The {role} file of "{settings.dataset}" is not at {beside / names[0]}. Correct '
                "its name, or add: --config data_dir=FOLDER"
            )
        paths[role] = str(found or _DOWNLOADS / settings.dataset / names[0])
        if not found:
            downloads[role] = [f"{mirror.rstrip('/')}/{names[0]}" for mirror in settings.mirrors]
    return Plan(settings, folders, paths, downloads)


def remember_data_dir(settings: Settings, name: str) -> None:
    """Let later runs, such as one that only redraws, leave data_dir out."""
    if settings.data_dir:
        write_text(settings.data_dir, _data_dir_note(name))


def _earlier_data_dir(dataset: str) -> str | None:
    note = _data_dir_note(dataset)
    return note.read_text(encoding="utf-8") if note.exists() else None


def _data_dir_note(dataset: str) -> Path:
    return Path("data", dataset, ".data_dir")


def _obstacle(plan: Plan, answers: Callable[[list[str]], bool]) -> str:
    """Why the plan cannot be carried out, or nothing."""
    if not plan.downloads:
        return ""
    if not plan.settings.mirrors:
        reason = "it has no mirror to download from"
    elif plan.settings.offline:
        reason = "offline is on"
    elif not answers(next(iter(plan.downloads.values()))):
        reason = "no mirror answered"
    else:
        return ""
    searched = _listed([*filter(None, [plan.settings.data_dir]), str(_DOWNLOADS)], "or")
    return f'Files of "{plan.settings.dataset}" are not in {searched}, and {reason}.'


def _how_to_supply(plan: Plan) -> str:
    names = _listed([Path(plan.paths[role]).name for role in plan.downloads], "and")
    origin = f" (from {plan.settings.mirrors[0]})" if plan.settings.mirrors else ""
    return f"To run it, put {names}{origin} in a folder and add: --config data_dir=FOLDER"


def _listed(items: Sequence[str], last_joint: str) -> str:
    return f" {last_joint} ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
