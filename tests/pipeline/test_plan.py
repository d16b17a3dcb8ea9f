import shutil
from datetime import date
from pathlib import Path

import pytest
import yaml

from oddsmith.errors import InputError
from oddsmith.pipeline.plan import make_plan
from tests.support.mirror import mirror, refusing_url

ROOT = Path(__file__).parents[2]
DEFINITION = {
    "files": {"train": {"names": ["own.csv"]}},
    **{"label": "gave", "gift": "gift", "features": ["age"], "cost": 1},
}


@pytest.fixture
def plan(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return lambda **config: make_plan({"offline": True} | config, root=ROOT, launch_dir=tmp_path)


def test_offline_and_unnamed_falls_back_and_says_how_to_supply_the_files(plan):
    made = plan()
    assert made.settings.dataset == "charity"
    assert not made.downloads
    for words in ('uses "charity"', "offline is on", "cup98lrn.zip", "data_dir=FOLDER"):
        assert words in made.notice


def test_a_dead_network_falls_back(plan):
    with refusing_url() as url:
        assert "no mirror answered" in plan(offline=False, mirrors=[url]).notice


def test_a_live_mirror_means_kdd98(plan, generated):
    with mirror(generated.parent) as server:
        made = plan(offline=False, mirrors=[server.url("absent"), server.url("good")])
    assert (made.settings.dataset, made.notice) == ("kdd98", "")
    assert made.downloads["test"][1] == server.url("good") + "/cup98val.zip"


def test_files_at_hand_mean_kdd98_and_only_missing_ones_are_fetched(plan, generated, tmp_path):
    shutil.copytree(generated.parent, tmp_path / "files/deep")
    made = plan(data_dir="files")
    assert (made.settings.dataset, made.downloads) == ("kdd98", {})

    (tmp_path / "files/deep/valtargt.txt").unlink()
    with refusing_url() as url:
        made = plan(dataset="kdd98", data_dir="files", offline=False, mirrors=[url])
    assert list(made.downloads) == ["test_labels"]


@pytest.mark.parametrize("dataset", ["kdd98", "kdd98-extract"])
def test_a_named_data_set_never_falls_back(plan, dataset):
    with pytest.raises(InputError, match=f'Files of "{dataset}" are not in .* data_dir=FOLDER'):
        plan(dataset=dataset)


def test_an_absent_data_dir_shows_the_full_paths_tried(plan, tmp_path):
    with pytest.raises(InputError) as error:
        plan(data_dir="nowhere")
    assert f"{tmp_path}/work/nowhere and {tmp_path}/nowhere" in str(error.value)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"bims": 5}, 'no setting "bims". Did you mean "bins"'),
        ({"data-dir": None}, 'Did you mean "data_dir"'),
        ({"dataset": "kdd89"}, 'Did you mean "kdd98"'),
        ({"solver": "libsmv"}, 'Did you mean "libsvm"'),
        ({"calibrator": "plat"}, 'calibrator cannot be .*Did you mean "platt"'),
        ({"calibrator_options": {"stratgy": "width"}}, 'Did you mean "strategy"'),
        ({"gift_model": "robbust"}, 'Did you mean "robust"'),
        ({"folds": 1}, '"folds" cannot be 1. Give 0 for none'),
        ({"bins": 2.5}, "whole number"),
        ({"cost": "0,68"}, "the cost of one letter"),
        ({"cost": float("nan")}, "the cost of one letter"),
        ({"c_pos_grid": ["1", "-8"]}, "above 0"),
        ({"c_pos_grid": ["8", "8.0"]}, "different numbers"),
        ({"offline": "maybe"}, "true or false"),
        ({"format_version": 2}, "upgrade"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cure(plan, config, message):
    with pytest.raises(InputError, match=message):
        plan(**config)


def test_command_line_text_is_typed_and_wins_over_the_definition(plan):
    settings = plan(
        offline="true", c_pos_grid=["1", "7.5", "1e-2"], cost=0, c_pos_all=None
    ).settings
    assert (settings.c_pos_grid, settings.cost) == ([1, 7.5, 0.01], 0)
    assert settings.c_pos_all == [1, 1.5]


def test_a_definition_of_five_keys_is_enough(plan, tmp_path):
    (tmp_path / "own.yaml").write_text(yaml.safe_dump(DEFINITION))
    (tmp_path / "own.csv").touch()
    made = plan(dataset="own.yaml")
    assert (made.settings.dataset, made.settings.columns) == ("own", ["age"])
    assert made.paths == {"train": str(tmp_path / "own.csv")}


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ({"lable": "gave"}, 'Did you mean "label"'),
        ({"features": {"age": {"level": ["a"]}}}, '"features.age.level". Did you mean "levels"'),
        ({"features": {"age": {"date": "yymm", "levels": ["a"]}}}, "at most one of"),
        ({"features": ["age", "gift"]}, '"gift" is the outcome'),
        (
            {"files": {"train": {"names": ["a"], "as_of": date(2020, 1, 1)}, "prospects": "b"}},
            'train has "as_of", so prospects needs it too',
        ),
        ({"files": {}}, '"files.train" is missing'),
    ],
)
def test_a_bad_definition_is_refused_by_file_and_key(plan, tmp_path, changed, message):
    (tmp_path / "own.yaml").write_text(yaml.safe_dump(DEFINITION | changed))
    with pytest.raises(InputError, match=f"own.yaml: .*{message}"):
        plan(dataset="own.yaml")
