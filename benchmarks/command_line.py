"""Time and memory of `oddsmith calibrate` and `apply` on synthetic CSV files, as the rows grow.

python benchmarks/command_line.py [ROWS ...] [--method NAME]
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

# A child starts from its parent's peak memory, so the rows are drawn in a process of their own.
WRITE = """
import sys, numpy as np, pyarrow as pa, pyarrow.csv
rows, random = int(sys.argv[1]), np.random.default_rng(0)
scores = random.normal(size=rows)
labels = (random.logistic(size=rows) < 2 * scores - 1).astype(int)
pa.csv.write_csv(pa.table({"id": np.arange(rows), "score": scores, "label": labels}), sys.argv[2])
"""


def measure(*arguments):
    """Seconds and peak megabytes of one command."""
    began = perf_counter()
    command = [sys.executable, "-m", "oddsmith.cli", *arguments]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"{arguments[0]} failed")
    return f"{perf_counter() - began:.1f} | {usage.ru_maxrss / 1024:,.0f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="*", default=[1_000_000, 10_000_000])
    parser.add_argument("--method", default="auto")
    options = parser.parse_args()
    print("| Rows | `calibrate`, s | MB | `apply`, s | MB |\n|--:|--:|--:|--:|--:|")
    for rows in options.rows:
        with TemporaryDirectory() as folder:
            scores, model, output = (Path(folder, name) for name in ("a.csv", "m.json", "b.csv"))
            subprocess.run([sys.executable, "-c", WRITE, str(rows), scores], check=True)
            columns = ["--score", "score", "--label", "label", "--method", options.method]
            fit = measure("calibrate", scores, *columns, "-o", model)
            print(
                f"| {rows:,} | {fit} | {measure('apply', model, scores, '-o', output)} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
