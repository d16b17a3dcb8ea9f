"""From the prospects to the ranked list, the mail house's file, and the record of both."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from oddsmith.arrays import Bools, Floats
from oddsmith.campaign.addresses import address_warnings
from oddsmith.campaign.fit import TrainingSummary
from oddsmith.campaign.folder import MAIL_FILES
from oddsmith.campaign.forecast import bridge, by_deciles, forecast, forecast_table, planning_curve
from oddsmith.campaign.marks import Marks
from oddsmith.campaign.model import Campaign, Scores, Scoring
from oddsmith.campaign.panel import Panel
from oddsmith.campaign.record import (
    RECORDED,
    Forecast,
    Record,
    RecordedKeys,
    mailing_key,
)
from oddsmith.campaign.screening import files_of, rules_of, screen
from oddsmith.campaign.selection import Limits, Selection, draw_lots, select
from oddsmith.campaign.suppression import Suppression
from oddsmith.data.columns import Column, plain_cells, source_columns, transform
from oddsmith.data.dataset import require_unique_ids
from oddsmith.data.definition import Definition
from oddsmith.files.stages import write_table
from oddsmith.tables.output import write_list
from oddsmith.tables.reading import read_columns
from oddsmith.tables.text_table import TextTable


@dataclass(frozen=True, kw_only=True)
class Prospects:
    """Those who could be mailed on `day`. `X` has their features, and `table` their plain cells."""

    table: TextTable
    X: pd.DataFrame
    # The id, and the columns to carry into the mail file.
    contact_fields: pd.DataFrame
    cost: Floats
    suppression: Suppression | None
    day: str | None
    # How the returns of past mailings arrived.
    arrivals: list[list[float]] = field(default_factory=list)

    @property
    def allowed(self) -> Bools:
        return ~self.suppression.excluded if self.suppression else np.ones(len(self.X), dtype=bool)

    @classmethod
    def read(
        cls, definition: Definition, paths: Mapping[str, str], columns: Sequence[Column]
    ) -> Self:
        """From the definition's table of prospects."""
        key, options = definition.id, definition.files["prospects"].options
        others = [*filter(None, [key, definition.cost_column]), *definition.carry]
        wanted = [*others, *source_columns(columns)]
        table = read_columns(Path(paths["prospects"]), wanted, options, key=key)
        if key:
            require_unique_ids(table, key)
        return cls._of(table, table, options.as_of, definition, paths, columns)

    @classmethod
    def of_panel(
        cls,
        panel: Panel,
        definition: Definition,
        paths: Mapping[str, str],
        columns: Sequence[Column],
    ) -> Self:
        """From the definition's logs."""
        features, contacts = (
            TextTable("the prospects", cells.reset_index(drop=True))
            for cells in (panel.prospects, panel.contact_fields)
        )
        day = panel.next_mailing
        prospects = cls._of(features, contacts, day, definition, paths, columns, panel.marks)
        return replace(prospects, arrivals=panel.arrivals)

    @classmethod
    def _of(
        cls,
        features: TextTable,
        contacts: TextTable,
        day: str | None,
        definition: Definition,
        paths: Mapping[str, str],
        columns: Sequence[Column],
        marks: Marks | None = None,
    ) -> Self:
        key, cells, X = definition.id, contacts.cells, transform(columns, features)
        ids = (cells[key] if key else cells.index.astype(str)).to_numpy()
        carried = {key or "id": ids} | {name: cells[name].array for name in definition.carry}
        cost = np.full(len(X), float(definition.cost))
        if definition.cost_column:
            cost = contacts.amounts(definition.cost_column)
        files = files_of(definition, paths)
        suppression, _ = screen(files, rules_of(definition), key, contacts, marks)
        return cls(
            table=replace(features, cells=plain_cells(columns, features, X)),
            X=X,
            contact_fields=pd.DataFrame(carried),
            cost=cost,
            suppression=suppression,
            day=day,
        )


@dataclass(frozen=True)
class Mailing:
    """`ranked` has every prospect, with those to mail first."""

    ranked: pd.DataFrame
    mail_file: pd.DataFrame
    record: Record

    @property
    def forecast_table(self) -> pd.DataFrame:
        return forecast_table(self.record.forecast.lists)

    def write(self, folder: Path, mail_format: str) -> None:
        """The mail file is always a CSV file, and may be a workbook too."""
        for suffix in {"csv", mail_format}:
            write_list(self.mail_file, folder / MAIL_FILES[suffix])
        write_list(self.ranked, folder / "mailing_list.csv")
        write_table(self.forecast_table, folder / "tables/forecast.csv")
        self.record.write(folder)


def plan_mailing(
    campaign: Campaign,
    training: TrainingSummary,
    prospects: Prospects,
    scored: pd.DataFrame,
    definition: Definition,
    seed: int,
    lists_sent: int = 0,
) -> Mailing:
    """Choose among the prospects, whom `score_with_reasons` has `scored`, and forecast the list."""
    X, cost, allowed = prospects.X, prospects.cost, prospects.allowed
    scores = Scores(*(scored[name].to_numpy() for name in Scores._fields))
    (scoring := Scoring(campaign)).watch(X, prospects.table)
    limits = Limits(
        budget=definition.budget,
        quota=definition.quota,
        holdout=definition.holdout,
        explore=definition.explore,
    )
    profit, ids = scores.uplift - cost, prospects.contact_fields.iloc[:, 0]
    mailing = mailing_key(prospects.day, lists_sent)
    lots = draw_lots(ids, seed, mailing) if limits.is_random else None
    selection = select(profit, cost, allowed, limits, lots)
    chosen, sent = selection.chosen, selection.sent
    people = pd.DataFrame(
        {
            "id": ids.to_numpy(),
            "probability": scores.probability,
            "expected_gift": scores.gift,
            "expected_profit": profit,
            "mail": sent,
            "do_not_mail": ~allowed,
            "group": selection.group,
            "reasons": _reasons(selection, allowed, scored),
        }
    )

    def without_test(profit: Floats) -> Bools:
        return select(profit, cost, allowed, replace(limits, holdout=0, explore=0), None).sent

    lists, untested = {"list": sent, "everyone": allowed}, without_test(profit)
    if training.rfm:
        lists["rfm"] = without_test(training.rfm.predict(X) - cost)
    if steps := bridge(profit, untested, selection.group):
        lists["untested"] = untested
    drawn_if = None if lots is None else lots[allowed] < [limits.holdout, limits.explore]
    drift, suppression = scoring.finish(), prospects.suppression
    sizes = [int((allowed & (profit > 0)).sum()), int(chosen.sum())]
    mail_file = selection.mail_file(prospects.contact_fields)
    expected = Forecast(
        people=len(X),
        excluded=int((~allowed).sum()),
        do_not_mail=suppression.account if suppression else None,
        masked=suppression.masked if suppression else None,
        left_out=list(prospects.table.left_out),
        worth_mailing=sizes[0],
        chosen=sizes[1],
        is_uplift=campaign.unmailed is not None,
        lists={name: forecast(campaign, scores, cost, mail) for name, mail in lists.items()},
        gross=forecast(campaign, scores._replace(unmailed=np.zeros(len(X))), cost, sent),
        deciles=by_deciles(scores, cost, allowed, sent),
        curve=planning_curve(scores.uplift[allowed], cost[allowed], sizes, drawn_if)
        if allowed.any()
        else None,
        limits=limits,
        experiment=selection.experiment(
            scores.probability, scores.gift, gift_spread=campaign.gift_spread, seed=seed
        ),
        response=training.response,
        drift=drift,
        warnings=list(filter(None, [drift, *address_warnings(mail_file)])),
        day=prospects.day,
        definition=RecordedKeys(**{name: getattr(definition, name) for name in RECORDED}),
        lists_sent=0 if prospects.day else lists_sent,
        arrivals=prospects.arrivals,
        bridge=steps,
    )
    drawn = people.drop(columns=["mail", "do_not_mail", "reasons"]).assign(cost=cost)
    features = prospects.table.cells[(selection.group != "").to_numpy()]
    ranked = people.sort_values(["mail", "expected_profit"], ascending=False, kind="stable")
    ranked = ranked.assign(rank=np.arange(1, len(ranked) + 1))
    if campaign.unmailed:  # so that `decide` can choose again from this table
        ranked["unmailed_income"] = scores.unmailed[ranked.index]
    return Mailing(
        ranked,
        mail_file,
        Record(expected, drawn, features),
    )


def _reasons(selection: Selection, allowed: Bools, scored: pd.DataFrame) -> "pd.Series[str]":
    """What was decided and why, and then the facts, with those that agree with it first."""
    is_worth = selection.profit > 0
    decisions = {
        "Held back: not to be mailed.": ~allowed,
        "Chosen, but held out at random.": selection.chosen & ~selection.sent,
        "Chosen: expected to repay a letter.": selection.chosen,
        "Not chosen, but mailed at random to explore.": selection.sent,
        "Not chosen: worth a letter, but beyond the budget or quota.": is_worth,
        "Not chosen: not expected to repay a letter.": ~is_worth,
    }
    decided = pd.Series(list(decisions)).take(np.argmax(list(decisions.values()), axis=0))
    helps, hurts = (
        (f" {side.title()}: " + scored[side] + ".").where(scored[side] != "", "")
        for side in ("for", "against")
    )
    return decided.reset_index(drop=True) + (helps + hurts).where(is_worth, hurts + helps)
