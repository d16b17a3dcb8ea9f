import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler

from oddsmith.learners.ridge import ridge_logistic
from oddsmith.studies.experiment.fitting import fit_learner, refresh_scores
from oddsmith.studies.experiment.runs import read_runs

EXPERIMENT = {"trials": 2, "split": {"fit": 0.5, "calibration": 0.2}, "fits": ["fit"]}
LOGISTIC = {"learner": "logistic", "grid": {"c": [0.1, 1]}}
LABELS = np.arange(200) % 2
PROBLEM = pd.DataFrame({"x:0": np.random.default_rng(0).normal(LABELS), "label": LABELS})


def test_stored_scores_are_those_of_a_model_that_saw_the_fit_rows_alone():
    scores = fit_learner(PROBLEM, EXPERIMENT, LOGISTIC, seed=3)
    _, run = read_runs(PROBLEM, [("LR", scores)], EXPERIMENT, seed=3)
    rows = PROBLEM[["x:0"]].to_numpy()[run.trial.rows]
    features = StandardScaler().fit(rows[:140]).transform(rows)
    peer = ridge_logistic(0.1, solver="lbfgs").fit(features[:100], LABELS[run.trial.rows[:100]])
    np.testing.assert_allclose(
        run.scores["fit"]["c=0.1"], peer.predict_proba(features)[:, 1], atol=1e-3
    )


def test_changing_one_learner_refits_only_that_one(tmp_path):
    PROBLEM.to_parquet(tmp_path / "problem.parquet")
    paths = {name: tmp_path / f"{name}.parquet" for name in ("kept", "changed")}

    def files_after(model, code="first"):
        learners = {"kept": LOGISTIC, "changed": model}
        plan = {"experiment": EXPERIMENT, "learners": learners, "seed": 0}
        refresh_scores(tmp_path / "problem.parquet", paths, plan, code)
        return np.array([path.stat().st_mtime_ns for path in paths.values()])

    before = files_after(LOGISTIC)
    after = files_after({"learner": "pruned_tree"})
    assert (before == after).tolist() == [True, False]
    assert (after != files_after({"learner": "pruned_tree"}, code="second")).all()
