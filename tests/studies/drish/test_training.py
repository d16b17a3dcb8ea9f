import pandas as pd
import pytest

from oddsmith.errors import InputError
from oddsmith.studies.drish.training import require_feasible


def test_the_study_is_refused_by_the_size_of_its_largest_svm():
    people = pd.DataFrame({"part": ["fit"] * 350_000 + ["calibration"] * 150_001 + ["test"] * 9})
    require_feasible(people, "approximate")
    require_feasible(people[1:], "libsvm")
    with pytest.raises(InputError, match=r'there are 500,001\. Set solver to "approximate"'):
        require_feasible(people, "fast")
