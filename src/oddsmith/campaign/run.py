"""One run of a campaign: read, fit or reuse the fit, choose, and write the folder of reports."""

import hashlib
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from oddsmith.campaign import report
from oddsmith.campaign.explain import score_with_reasons
from oddsmith.campaign.fit import Fit, Progress, fit_campaign
from oddsmith.campaign.folder import drafting, files_in, move_in
from oddsmith.campaign.inputs import (
    FURTHER,
    find_files,
    read_inputs,
    with_changes,
    with_do_not_mail,
)
from oddsmith.campaign.lists import Lists, upgrade
from oddsmith.campaign.mailing import plan_mailing
from oddsmith.campaign.money.ledger import ByColumn
from oddsmith.campaign.record import Record
from oddsmith.campaign.reuse import Part, key_of
from oddsmith.campaign.stored import as_json, read_stored
from oddsmith.campaign.style import FigureStyle
from oddsmith.campaign.uplift import LetterEffect
from oddsmith.campaign.validation import Validation, validate
from oddsmith.checks import require_count
from oddsmith.data.dataset import is_results
from oddsmith.data.definition import Definition, read_definition
from oddsmith.errors import InputError
from oddsmith.files import provenance
from oddsmith.files.atomic import StrPath, write_text
from oddsmith.files.fingerprint import sha256
from oddsmith.files.stages import read_table, write_json, write_table

logger = logging.getLogger(__name__)

_PAGE, _SCORED, _CHECKED = "mailing.html", "fit/prospects.parquet", "fit/check.json"
_FIT = Part("fit/key.txt", [path.as_posix() for path in Fit.paths(Path())])
_SCORES = Part("fit/prospects-key.txt", [_SCORED])
_FIGURES = [
    f"figures/{size}{name}.*" for size in ("", "narrow/") for name in ("mailing", "drivers")
]
_CHECK = Part("fit/check-key.txt", [_CHECKED, *_FIGURES])
_NOT_IN_FIGURES = (
    *("budget", "quota", "holdout", "explore"),
    *("keep", "leave_out", "hold_back", "may_mail"),
)
_FITTING = "lightgbm", "numpy", "pandas", "scikit-learn", "scipy"


@dataclass(frozen=True, kw_only=True)
class CampaignResult:
    """What `run_campaign` made. Without prospects, the tables and the record are None.

    Parameters
    ----------
    mailing_list : DataFrame or None
        Everyone, as in mailing_list.csv.
    mail_file : DataFrame or None
        Those to mail, as in mail_file.csv.
    forecast : DataFrame or None
        As in tables/forecast.csv.
    folder : Path
        The folder of reports.
    page : Path
        Its mailing.html.
    number : int or None
        The list's number. Its files are kept in the folder's lists/<number>.
    record : Record or None
        What a review will read.
    check : Validation
        What the method would have earned from past people whom it had not seen.
    letters : list of LetterEffect
        What each past letter added, if the control column names several.
    notes : list of str
        What became of the files' lines.
    warnings : list of str
        What to check before mailing.
    is_fit_reused : bool
        Whether the folder already held the fit for this training data.

    Examples
    --------
    >>> print(run_campaign("gifts.yaml").summary())  # doctest: +SKIP
    """

    mailing_list: pd.DataFrame | None
    mail_file: pd.DataFrame | None
    forecast: pd.DataFrame | None
    folder: Path
    page: Path
    number: int | None
    record: Record | None
    check: Validation
    letters: list[LetterEffect]
    notes: list[str]
    warnings: list[str]
    is_fit_reused: bool

    def summary(self) -> str:
        """The notes, the advice and the warnings, as plain text."""
        forecast = self.record.forecast if self.record else None
        return report.advice_text(forecast, self.check, self.notes, self.warnings)


def run_campaign(
    definition: StrPath | Definition,
    folder: StrPath | None = None,
    *,
    budget: float | None = None,
    quota: int | None = None,
    cost: float | None = None,
    holdout: float | None = None,
    explore: float | None = None,
    gifts: StrPath | None = None,
    as_of: str | None = None,
    past_as_of: str | None = None,
    response_rate: float | str | None = None,
    do_not_mail: StrPath | Sequence[StrPath] | None = None,
    hold_back: ByColumn | None = None,
    may_mail: ByColumn | None = None,
    letter: str | None = None,
    keep: ByColumn | None = None,
    leave_out: ByColumn | None = None,
    seed: int = 0,
    folds: int = 0,
    bootstrap_rounds: int = 2000,
    figure: Mapping[str, Any] | None = None,
    data_dir: StrPath | None = None,
    offline: bool = False,
    paths: Mapping[str, str] | None = None,
    progress: Progress = logger.info,
) -> CampaignResult:
    """Learn from past mailings, choose whom to mail next, and write the folder of reports.

    The folder's fit is reused for as long as the training data, `seed`, `folds` and the software
    stay the same. The fit learns from the folder's sent lists. Each new list is kept, and a run
    that fails leaves the folder as it was.

    Parameters
    ----------
    definition : path or Definition
        The campaign's YAML file, which `oddsmith init` drafts.
    folder : path, optional
        Where to write. By default reports/<name>, after the definition's file.
    budget : float, optional
        The most to spend. Like the next four, it replaces the definition's key.
    quota : int, optional
        The most people to mail.
    cost : float, optional
        The cost of one letter.
    holdout : float, optional
        The share of the chosen to leave unmailed at random.
    explore : float, optional
        The share of the rest to mail at random.
    gifts : path, optional
        A later export of the log of gifts, to read in place of the definition's.
    as_of : str, optional
        The day of the next mailing, as 2025-10-01.
    past_as_of : str, optional
        The day of the past table's mailing, or the last day that the log covers.
    response_rate : float or "observed", optional
        The true share who responded, or that the past table shows it.
    do_not_mail : path or list of paths, optional
        More people to hold back, such as the kept mail file of an earlier wave.
    hold_back, may_mail : mapping, optional
        For a column, values that mark a person who must not be mailed, or who may be.
    letter : str, optional
        Of several letters in the control column, the one to plan for.
    keep : mapping, optional
        For a column of the log, values that mark money received, beside those of the definition.
    leave_out : mapping, optional
        Likewise, values that mark none.
    seed : int, default 0
        For the test rows, the models and the random draw.
    folds : int, default 0
        With 2 or more, the check on the past also judges the training rows, a fold at a time.
    bootstrap_rounds : int, default 2000
        For the intervals of that check.
    figure : mapping, optional
        Any of `width`, `font_size`, `titles` and `matplotlibrc`, for the figures.
    data_dir : path, optional
        A folder in which to look for the files first.
    offline : bool, default False
        Never download a missing file from the definition's mirrors.
    paths : mapping, optional
        The file of each role, if the caller has found them already.
    progress : callable, optional
        It is given a few words as each step begins. By default they are logged.

    Returns
    -------
    CampaignResult

    Examples
    --------
    >>> from oddsmith.campaign import run_campaign
    >>> result = run_campaign("gifts.yaml", budget=5000)  # doctest: +SKIP
    >>> result.mail_file.head()  # doctest: +SKIP
    """
    require_count(seed, "seed", minimum=0)
    require_count(folds, "folds", minimum=0)
    require_count(bootstrap_rounds, "bootstrap_rounds", minimum=1)
    if folds == 1:
        raise InputError("folds cannot be 1. Give 0 for none, or a whole number of 2 or more.")
    style = FigureStyle.of(figure or {})
    definition = with_changes(
        definition if isinstance(definition, Definition) else read_definition(definition),
        budget=budget,
        quota=quota,
        cost=cost,
        holdout=holdout,
        explore=explore,
        gifts=gifts,
        as_of=as_of,
        past_as_of=past_as_of,
        response_rate=response_rate,
        hold_back=hold_back,
        may_mail=may_mail,
        letter=letter,
        keep=keep,
        leave_out=leave_out,
    )
    folder = Path("reports", definition.name) if folder is None else Path(folder)
    upgrade(folder)
    with drafting(folder) as draft:
        progress("Reading the files")
        lists = Lists.read(folder)
        paths = dict(paths or find_files(definition, data_dir, offline=offline))
        if gifts is not None:
            paths["gifts"] = str(gifts)
        definition, paths = with_do_not_mail(definition, paths, lists, do_not_mail)
        inputs = read_inputs(definition, paths, seed, folds, lists.sent)
        # Arrow would keep the memory of the files' text, which the fit cannot use.
        pa.default_memory_pool().release_unused()

        data = inputs.data
        # It covers the training data as read, so no list of the settings behind it can go stale.
        software = _code_hash(), *map(version, _FITTING)
        arguments = len(inputs.folds), definition.rfm, seed, inputs.log
        key = key_of(data.columns, data.people, data.X, *arguments, software)

        def fit_anew() -> None:
            new = fit_campaign(data, inputs.folds, definition.rfm, seed, progress)
            replace(new, campaign=replace(new.campaign, log=inputs.log)).write(draft)

        is_fit_reused = _FIT.reuse(key, folder, draft, fit_anew)
        # Read back either way, so that a list never depends on whether its fit was new.
        fit = Fit.read(draft)
        for notice in fit.summary.outliers:
            logger.warning("%s", notice)

        mailing = None
        if prospects := inputs.prospects:
            progress("Choosing whom to mail")
            drivers = fit.summary.data.drivers
            score = partial(
                score_with_reasons, fit.campaign, prospects.X, drivers, definition.currency
            )
            _SCORES.reuse(
                key_of(key, prospects.X, definition.currency),
                folder,
                draft,
                lambda: write_table(score(), draft / _SCORED),
            )
            scored = read_table(draft / _SCORED)
            mailing = plan_mailing(
                fit.campaign, fit.summary.data, prospects, scored, definition, seed, len(lists.sent)
            )
            mailing.write(draft, definition.mail_format)
        forecast = mailing.record.forecast if mailing else None

        progress("Writing the page")
        settings = {"seed": seed, "folds": folds, "bootstrap_rounds": bootstrap_rounds}
        origin = _provenance(definition, paths, settings | {"figure": dict(figure or {})})
        about = _for_figures(origin)

        def check_and_draw() -> None:
            from oddsmith.campaign.figures import draw_mailing  # matplotlib is slow to import

            found = validate(
                fit.test_rows, cost=definition.cost, rounds=bootstrap_rounds, seed=seed
            )
            write_json(as_json(found), draft / _CHECKED)
            draw_mailing(draft / "figures", definition, fit, found, style, about)

        _CHECK.reuse(key_of(key, about, style.rc_sum), folder, draft, check_and_draw)
        check = read_stored(Validation, draft / _CHECKED)
        files = {"gifts": gifts, "data-dir": data_dir}
        flags: dict[str, object] = {name: Path(path) for name, path in files.items() if path}
        flags |= {"do-not-mail": [Path(paths[role]) for role in paths if role.endswith(FURTHER)]}
        flags |= {"as-of": as_of, "past-as-of": past_as_of}
        flags |= {"letter": letter, "holdout": holdout, "explore": explore}
        flags |= {"seed": seed or None, "folds": folds or None}
        # Their values may be ids, which the page must not hold.
        told = {"keep": keep, "leave-out": leave_out, "hold-back": hold_back, "may-mail": may_mail}
        flags |= {name: "AS-BEFORE" for name, values in told.items() if values}
        command = report.command_line(definition, folder, flags)
        pictures = sorted(draft.glob("figures/*.svg"))
        page = report.mailing_page(definition, inputs, fit, check, forecast, pictures, command)
        write_text(page, draft / _PAGE)
        for name in files_in(draft):
            if name.parts[0] != "fit":
                provenance.write_record(origin, draft / name)
        number = lists.keep(draft) if mailing else None
        has_results = any(map(is_results, definition.files))
        cautions = (
            lists.cautions(mailing.record, number, has_results=has_results) if mailing else []
        )
        move_in(draft, folder, inputs=paths.values())

    notes, warnings = [*inputs.notes], [*inputs.warnings, *(forecast.warnings if forecast else [])]
    if forecast and forecast.do_not_mail:
        notes.append(forecast.do_not_mail.summary)
        warnings += forecast.do_not_mail.warnings
    return CampaignResult(
        mailing_list=mailing.ranked.reset_index(drop=True) if mailing else None,
        mail_file=mailing.mail_file.reset_index(drop=True) if mailing else None,
        forecast=mailing.forecast_table if mailing else None,
        folder=folder,
        page=folder / _PAGE,
        number=number,
        record=mailing.record if mailing else None,
        check=check,
        letters=inputs.letters,
        notes=notes,
        warnings=warnings + cautions,
        is_fit_reused=is_fit_reused,
    )


@cache
def _code_hash() -> str:
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"\0".join(map(Path.read_bytes, files))).hexdigest()[:16]


def _for_figures(origin: provenance.Record) -> str:
    """No limit changes a figure, and the page that holds it must not hold a gift's id."""
    settings = {
        name: each for name, each in origin["settings"].items() if name not in _NOT_IN_FIGURES
    }
    return provenance.as_line(origin | {"settings": settings})


def _provenance(
    definition: Definition, paths: Mapping[str, str], settings: Mapping[str, object]
) -> provenance.Record:
    """One record for all of a run's files. It reads no stage file, so it has no `inputs`."""
    ours, files = provenance.version(), definition.reading(*definition.files)
    data = {
        role: {"name": Path(path).name, "sha256": sha256(path)}
        for role, path in paths.items()
        if role != "test_gifts"  # which only the study reads
    }
    own = {
        "oddsmith": ours,
        "data": data,
        "settings": definition.recorded() | {"files": files, **settings},
        "code": {"mailing": f"{ours} {_code_hash()}"},
        "software": provenance.software(),
    }
    return provenance.inherit(own, [])
