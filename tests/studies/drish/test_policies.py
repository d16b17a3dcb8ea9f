import numpy as np
import pytest

from oddsmith.models.policy import predict
from oddsmith.studies.drish.policies import paper_policies


def test_the_papers_policies_follow_the_runs_calibrator(past, paper):
    def distinct(**changed):
        policies = paper_policies(past, ["split-3", "naive-bayes"], paper | changed)
        return np.array([len(set(predict(each, past.X)[0])) for each in policies])

    assert (distinct() <= 10).all()
    assert (distinct(bins=3) == 3).all()
    assert (distinct(calibrator="platt") > 50).all()


@pytest.mark.parametrize("heckman", [False, True])
def test_all_classifiers_share_one_gift_and_only_heckman_lets_it_see_the_features(
    past, paper, heckman
):
    svm, naive_bayes = paper_policies(
        past, ["split-3", "naive-bayes"], paper | {"heckman": heckman}
    )
    gifts = svm.predict_amount(past.X).tolist()
    assert gifts == naive_bayes.predict_amount(past.X).tolist()
    assert (gifts != svm.predict_amount(past.X.assign(a=0)).tolist()) is heckman
