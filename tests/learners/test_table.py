from pathlib import Path

import numpy as np
import pytest
import yaml
from sklearn.metrics import roc_auc_score

from oddsmith.learners.table import LEARNERS

PLAN = yaml.safe_load((Path(__file__).parents[2] / "config/studies/best.yaml").read_text())


@pytest.mark.parametrize("model", PLAN["models"].values(), ids=PLAN["models"].keys())
def test_each_model_of_the_search_ranks_nearly_as_well_as_the_truth(model):
    random = np.random.default_rng(0)
    features = random.normal(size=(4000, 3))
    log_odds = 1.5 * features[:, 0] - 2
    positive = random.logistic(size=4000) < log_odds
    score = LEARNERS[model["learner"]].fit(
        features[:3000], positive[:3000], seed=0, **model.get("options", {})
    )
    ours, truth = (
        roc_auc_score(positive[3000:], each) for each in (score(features[3000:]), log_odds[3000:])
    )
    assert ours > truth - 0.03
