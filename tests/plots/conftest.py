import pytest
from matplotlib.figure import Figure

from oddsmith import plots


@pytest.fixture
def ax():
    with plots.style():
        return Figure().subplots()
