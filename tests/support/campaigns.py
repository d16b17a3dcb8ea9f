"""A campaign's steps on small tables."""

from contextlib import contextmanager
from unittest.mock import patch

import numpy as np

from oddsmith.campaign.explain import score_with_reasons
from oddsmith.campaign.fit import TrainingSummary, choose_campaign
from oddsmith.campaign.mailing import Prospects, plan_mailing
from oddsmith.campaign.policies import Policies
from oddsmith.campaign.record import ResponseRate
from oddsmith.data.columns import describe_columns
from oddsmith.data.dataset import map_to_numbers, select_columns
from oddsmith.data.definition import DataFile, Definition
from oddsmith.data.splits import assign_parts
from oddsmith.files.atomic import write_text

PLAIN_TRAINING = TrainingSummary(
    rows=1,
    controls=0,
    response=ResponseRate(rate=0.1, rate_in_file=0.1, is_weighted=False),
    rfm=None,
    drivers=[],
)


@contextmanager
def quick_runs():
    """A context in which whole runs draw blank figures."""

    def blank(folder, *_):
        for path in (folder / f"{name}.svg" for name in ("mailing", "drivers")):
            write_text('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"/>', path)

    with patch("oddsmith.campaign.figures.draw_mailing", blank):
        yield


def prepared_past(folder, table, layout, features, **options):
    table.to_csv(path := folder / "past.csv", index=False)
    people, cells = select_columns({"train": path}, layout, features, {"train": options})
    columns = describe_columns({"features": {name: {} for name in features}})
    past = map_to_numbers(people, cells, columns, np.full(len(table), True))
    return past.subset(assign_parts(people, test_share=0.3, calibration_share=0.3, seed=0))


def searched(past):
    return choose_campaign(past, Policies(0))


def defined(paths, **keys):
    """A definition of these files, by role."""
    files = {role: DataFile(names=[path.name]) for role, path in paths.items()}
    folder = next(iter(paths.values())).parent
    return Definition(**{"name": "trial", "folder": folder, "files": files, "cost": 2} | keys)


def drawn_up(campaign, folder, table, *, training=PLAIN_TRAINING, stop=None, as_of=None, **keys):
    table.to_csv(path := folder / "next.csv", index=False)
    paths = {"prospects": path} | ({"do_not_mail": stop} if stop else {})
    definition = defined(paths, currency="$", **keys)
    definition.files["prospects"] = DataFile(names=[path.name], as_of=as_of)
    prospects = Prospects.read(definition, paths, campaign.columns)
    scored = score_with_reasons(campaign, prospects.X, training.drivers, definition.currency)
    return plan_mailing(campaign, training, prospects, scored, definition, seed=0)
