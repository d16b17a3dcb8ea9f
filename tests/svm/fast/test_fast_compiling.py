import os
import shutil
import subprocess
import sys

from oddsmith.svm.fast import compiling

HELPER = """
from compiling import inlined

@inlined
def factor():
    return {}
"""
JOB = """
import numpy as np
from compiling import compiled
from helper import factor

@compiled("f8({real}[::1])")
def scaled(values):
    return factor() * values[0]

print("answers", scaled(np.ones(1, np.float32)), scaled(np.ones(1)))
"""


def test_code_is_reused_until_a_sibling_file_changes(tmp_path):
    shutil.copy(compiling.__file__, tmp_path)
    (tmp_path / "job.py").write_text(JOB)

    def run(factor):
        (tmp_path / "helper.py").write_text(HELPER.format(factor))
        environment = os.environ | {"NUMBA_DEBUG_CACHE": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
        command = [sys.executable, "-B", tmp_path / "job.py"]
        return subprocess.check_output(command, env=environment, text=True)

    assert "answers 2.0 2.0" in run(2)
    # An index for each signature leaves parallel jobs nothing to contend for.
    assert len(list(tmp_path.rglob("*.nbi"))) == 2
    assert run(2).count("data loaded") == 2
    assert "answers 3.0 3.0" in run(3)
