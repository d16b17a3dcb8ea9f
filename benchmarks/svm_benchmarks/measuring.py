"""Run each measurement in a fresh process, and keep the slow peers' results for reuse."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from oddsmith.files.atomic import atomic_path

PEERS = ("libsvm", "intelex")
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


@dataclass(frozen=True)
class Job:
    """An RBF fit with C- = 1. The defaults are SPLIT(8)'s."""

    solver: str
    threads: int
    c_pos: float = 8.0
    gamma: float = 1.0
    tolerance: float = 1e-3
    landmarks: int | None = None


class Measurement(NamedTuple):
    start_up_s: float
    fit_s: float
    score_s: float
    peak_mb: float
    scores: np.ndarray


class Bench:
    def __init__(self, peer_cache, intelex_python):
        self.peer_cache, self.intelex_python = peer_cache, intelex_python
        self.compiled = False

    def measure(self, job, features, positive, scored=None):
        """Fit, and score the rows `scored` if there are any."""
        rows = (features, positive, features[:0] if scored is None else scored)
        if job.solver not in PEERS and not self.compiled:
            # Compiling happens once for each installation, so no measurement includes it.
            self._run(
                replace(job, solver="fast"), (features[:100], np.arange(100) < 9, rows[2][:1])
            )
            self.compiled = True
        digest = hashlib.sha256(repr(job).encode() + b"".join(part.tobytes() for part in rows))
        kept = self.peer_cache / f"{job.solver}-{digest.hexdigest()[:16]}.npz"
        verb = "reusing" if kept.exists() else "measuring"
        print(f"{verb} {job} on {len(features):,} rows", file=sys.stderr)
        if kept.exists():
            return _read(kept)
        return self._run(job, rows, kept if job.solver in PEERS else None)

    def _run(self, job, rows, keep_at=None):
        python = self.intelex_python if job.solver == "intelex" else sys.executable
        worker = Path(__file__).with_name("worker.py")
        with TemporaryDirectory() as folder:
            rows_path, result_path = Path(folder, "rows.npz"), Path(folder, "result.npz")
            np.savez(rows_path, *rows)
            subprocess.run(
                [python, worker, json.dumps(asdict(job)), rows_path, result_path],
                env=os.environ | dict.fromkeys(_THREAD_VARIABLES, str(job.threads)),
                check=True,
            )
            if keep_at:
                with atomic_path(keep_at) as draft:
                    shutil.copy(result_path, draft)
            return _read(result_path)


def _read(path):
    with np.load(path) as result:
        return Measurement(*result["figures"].tolist(), result["scores"])
