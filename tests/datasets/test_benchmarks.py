from pathlib import Path

import pytest
import yaml

from oddsmith.datasets.benchmarks import read_problem
from oddsmith.datasets.search import find_file
from oddsmith.errors import InputError

PLAN = yaml.safe_load((Path(__file__).parents[2] / "config/studies/questions.yaml").read_text())


@pytest.mark.parametrize(
    ("name", "rows", "positives"),
    [
        ("adult", 32_561, 7_841),
        ("yeast ME3", 1_484, 163),
        ("sick", 3_772, 231),
        ("letter O", 20_000, 753),
    ],
)
def test_public_problems_have_their_documented_counts(shared_data, name, rows, positives):
    description = PLAN["other_data"][name]
    people = read_problem(find_file([description["file"]], [shared_data]), description)
    assert (len(people), people["label"].sum()) == (rows, positives)


def test_categories_become_columns_and_a_wrong_file_is_refused(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("1, red, no\n2, blue, yes\n")
    people = read_problem(path, {"header": False, "positive": "yes"})
    assert people.filter(like="x:").to_numpy().tolist() == [[1, 0, 1], [2, 1, 0]]
    with pytest.raises(InputError, match='no row labelled "sick"'):
        read_problem(path, {"header": False, "positive": "sick"})
