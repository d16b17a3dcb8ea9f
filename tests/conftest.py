import os
from pathlib import Path

import pytest

from tests.support import kdd_format

ROOT = Path(__file__).parents[1]

# The workers already fill the cores, and thread pools that wait for one spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_WAIT_POLICY", "passive")


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real data that sits beside a checkout, where there is one."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the real data in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def generated(tmp_path_factory):
    """The definition of a small synthetic set in the KDD'98 format. Its files are beside it."""
    folder = tmp_path_factory.mktemp("generated")
    return kdd_format.generate(folder, train_rows=1500, test_rows=800, response=0.15)


@pytest.fixture(scope="session", autouse=True)
def _loopback_needs_no_proxy():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "127.0.0.1")
        yield
