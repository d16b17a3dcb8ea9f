"""Run the whole study from nothing with each solver in turn, and compare time, memory and results.

python benchmarks/study.py --data-dir FOLDER --work-dir EMPTY_FOLDER
"""

import argparse
import subprocess
import sys
from pathlib import Path
from time import perf_counter

import pandas as pd

HERE = Path(__file__).parent


def run_study(solver, options):
    folder = options.work_dir / solver
    folder.mkdir(parents=True)  # an existing folder would hold cached stages
    config = [f"dataset={options.dataset}", f"solver={solver}", "offline=true"]
    if options.data_dir:
        config.append(f"data_dir={options.data_dir.resolve()}")
    command = [sys.executable, "-m", "snakemake", "--cores", "8", "--directory", folder]
    began = perf_counter()
    subprocess.run([*command, "--config", *config], cwd=HERE.parent, check=True)
    seconds = perf_counter() - began
    jobs = pd.concat(pd.read_csv(path, sep="\t") for path in (folder / "logs").rglob("*.tsv"))
    evaluation = pd.read_csv(folder / "reports" / options.dataset / "tables/evaluation.csv")
    splits = evaluation.query("split == 'test' and classifier.str.startswith('SPLIT')")
    return {
        "solver": solver,
        "study_s": seconds,
        "largest_job_mb": pd.to_numeric(jobs["max_rss"], errors="coerce").max(),
        **dict(zip(splits["classifier"] + " test MSE", splits["mse"], strict=True)),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dataset", default="kdd98-extract")
    parser.add_argument("--data-dir", type=Path)
    parser.add_argument("--work-dir", type=lambda text: Path(text).resolve(), required=True)
    options = parser.parse_args()
    table = pd.DataFrame(run_study(solver, options) for solver in ("libsvm", "fast"))
    table.insert(2, "speedup", table["study_s"][0] / table["study_s"])
    (HERE / "results").mkdir(exist_ok=True)
    table.to_csv(HERE / "results/study.csv", index=False, float_format="%.6g")
    print(table.to_string(index=False))


if __name__ == "__main__":
    main()
