"""The time and memory of `oddsmith mailing` on synthetic files, as they grow.

python benchmarks/mailing_size.py          # a CSV file of past recipients, and as many prospects
python benchmarks/mailing_size.py logs     # a log of gifts, ten a person, and four mailings

Each is run again with a new budget. `--release PYTHON` adds a first run by another installation.
`--shape ROWS COLUMNS` measures one table, and leaves the results' file alone.
"""

import argparse
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import psutil
import yaml

RESULTS = Path(__file__).parent / "results"
SHAPES = [(100_000, 10), (1_000_000, 10), (9_500, 479), (95_000, 48), (95_000, 479)]
GIFTS = [1_000_000, 3_000_000, 10_000_000]


def synthetic(rows, columns, seed):
    """As in the Cup's data: 5% respond, a column in seven is text, and one in five has gaps."""
    random, table = np.random.default_rng(seed), {}
    for number in range(columns):
        values = random.lognormal(2.5, 0.6, rows).round(2 if number % 2 else 0)
        if number % 7 == 6:
            values = np.char.add(
                "k", random.integers(40 if number % 3 else 4, size=rows).astype(str)
            )
        elif number % 5 == 4:
            values[random.random(rows) < 0.3] = np.nan
        table[f"c{number}"] = values
    logs = [np.log(table[f"c{number}"].clip(1)) - 2.5 for number in range(4)]
    log_odds = -3.1 - 0.5 * logs[0] + 0.6 * np.sin(2 * logs[2]) + 0.5 * logs[2] * logs[3]
    gifts = (random.logistic(size=rows) < log_odds) * table["c1"] * random.gamma(6, 1 / 6, rows)
    return pd.DataFrame(table | {"gift": gifts.round(2)})


def synthetic_log(gifts):
    random, people = np.random.default_rng(0), gifts // 10
    zeal, usual = random.gamma(0.7, size=people), random.lognormal(2.5, 0.6, people)
    person = random.choice(people, gifts, p=zeal / zeal.sum())
    days = np.datetime64("2015-01-01") + np.sort(random.integers(3652, size=gifts))
    amounts = (usual[person] * random.gamma(6, 1 / 6, gifts)).round(2)
    amounts *= np.where(random.random(gifts) < 0.005, -1, 1)
    return pd.DataFrame({"id": person + 1_000_000, "date": days, "amount": amounts})


def run(folder, *arguments, python=(sys.executable,)):
    """The seconds, and the largest sum of the memory of all the run's processes."""
    command = [*python, "-m", "oddsmith.cli", *arguments]
    began, peak = time.perf_counter(), 0
    with (folder / "output.txt").open("w") as output:
        process = psutil.Popen(command, cwd=folder, stdout=output, stderr=output)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.1)
    if process.returncode:
        raise subprocess.SubprocessError((folder / "output.txt").read_text())
    return round(time.perf_counter() - began, 1), peak // 10**6


def measure(folder, definition, budget, release):
    (folder / "a.yaml").write_text(yaml.safe_dump(definition))
    found = dict(zip(["seconds", "peak_mb"], run(folder, "mailing", "a.yaml"), strict=True))
    found["new_budget_seconds"], _ = run(folder, "mailing", "a.yaml", f"--budget={budget}")
    if release:
        shutil.rmtree(folder / "reports")
        words = "run", "mailing", "--cores", "2", "--config", "dataset=a.yaml"
        found["release_seconds"], found["release_peak_mb"] = run(folder, *words, python=release)
    print(found, flush=True)
    return found


def log(gifts, release):
    with TemporaryDirectory() as name:
        synthetic_log(gifts).to_csv(Path(name, "gifts.csv"), index=False)
        definition = {"files": {"gifts": "gifts.csv"}, "id": "id", "date": "date", "gift": "amount"}
        definition["mailings"] = [f"2024-{month:02}-01" for month in (1, 4, 7, 10)]
        return {"gifts": gifts} | measure(
            Path(name), definition | {"cost": 3}, gifts // 20, release
        )


def table(rows, columns, release):
    with TemporaryDirectory() as name:
        files = {"train": "past.csv", "prospects": "next.csv"}
        for seed, file in enumerate(files.values()):
            synthetic(rows, columns, seed).to_csv(Path(name, file), index=False)
        features = [f"c{number}" for number in range(columns)]
        definition = {"files": files, "gift": "gift", "features": features, "cost": 0.68}
        shape = {"rows": rows, "columns": columns}
        return shape | measure(Path(name), definition, rows // 10, release)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", nargs="?", choices=["tables", "logs"], default="tables")
    parser.add_argument("--shape", type=int, nargs=2, metavar=("ROWS", "COLUMNS"))
    parser.add_argument("--release", type=shlex.split, metavar="PYTHON")
    options = parser.parse_args()
    if options.kind == "logs":
        records = [log(gifts, options.release) for gifts in GIFTS]
        pd.DataFrame(records).to_csv(RESULTS / "log_size.csv", index=False)
    elif options.shape:
        table(*options.shape, options.release)
    else:
        records = [table(*shape, options.release) for shape in SHAPES]
        pd.DataFrame(records).to_csv(RESULTS / "mailing_size.csv", index=False)


if __name__ == "__main__":
    main()
