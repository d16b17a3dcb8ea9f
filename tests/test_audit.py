"""The audit's verdict under each kind of weight, and what its words claim."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

from oddsmith import metrics
from oddsmith.asking import Unsettled
from oddsmith.audit import audit
from oddsmith.metrics.significance import Cases, calibration_p_value
from oddsmith.weights import as_counts, effective_counts


def draw(rows=2000, mean=-1.0, spread=1.0, seed=0):
    random = np.random.default_rng(seed)
    p = expit(random.normal(mean, spread, rows))
    return random.random(rows) < p, p, random


def words(findings):
    return " ".join(findings["summary"].split())


def test_a_weighted_tail_is_near_that_of_all_outcomes_counted_out():
    p, weights = np.linspace(0.03, 0.4, 13), np.exp(np.cos(np.arange(13)))
    outcomes = np.array(list(product([False, True], repeat=13)))
    chances, sums = np.where(outcomes, p, 1 - p).prod(axis=1), outcomes @ weights
    for row in np.argsort(sums)[[4000, 6000, 7500, 8100]]:
        exact = 2 * chances[sums >= sums[row]].sum()
        found = Cases(p, outcomes[row], np.ones(13), weights).p_value()
        assert 1 < found / exact < 4  # the continuity correction errs on the safe side


@pytest.mark.parametrize("kind", ["very rare", "sharp", "log-normal", "few positives kept"])
def test_calibrated_probabilities_seldom_fail(kind):
    tails = []
    for seed in range(100):
        shape = {"very rare": (-6.5, 2), "sharp": (0, 14)}.get(kind, (-1, 1))
        y, p, random = draw(500, *shape, seed)
        weights = random.lognormal(size=500) if kind == "log-normal" else np.ones(500)
        if kind == "few positives kept":
            weights = np.where(y, 5.0 * (random.random(500) < 0.2), 1)
        tails.append(calibration_p_value(Cases.of(p, y, weights, "sampling")))
    assert np.mean(np.array(tails) < 0.05) <= 0.07


def test_undersampled_negatives_keep_the_evidence_of_the_positives():
    y, p, random = draw(40_000, -4)
    weights = np.where(y, 1, 20.0 * (random.random(40_000) < 0.05))
    assert effective_counts(weights, p, y).sum() == pytest.approx(
        weights.sum() ** 2 / (20 * (weights > 0).sum())
    )
    given = {"sample_weight": weights, "weight_kind": "sampling"}
    verdicts = [audit(y, each, **given)["verdict"] for each in (p, 0.75 * p)]
    assert verdicts == ["trusted", "not trusted"]


def test_an_estimator_finds_no_more_evidence_in_very_uneven_weights_than_they_hold():
    y, p, _ = draw(1000)
    # Kish's size is (10 * 1000 + 990) ** 2 / (10 * 1000 ** 2 + 990).
    weights = np.where(np.arange(1000) < 10, 1000.0, 1)
    for given in (weights / weights.sum(), effective_counts(weights, p, y)):
        assert as_counts(given, p, y).sum() == pytest.approx(12.0768, abs=1e-4)


def test_the_scale_of_sampling_weights_changes_nothing():
    y, p, random = draw()
    given = {"by": {"age": random.integers(80, size=2000)}, "versus": p**1.2}
    weights = random.lognormal(size=2000)
    pairs = [(None, np.full(2000, 1000)), (weights / weights.sum(), 1e6 * weights)]
    for pair in pairs:
        one, other = (audit(y, p, sample_weight=w, weight_kind="sampling", **given) for w in pair)
        for name in ("verdict", "p_value", "ece_by_chance", "slope_low", "intercept_high", "ici"):
            assert one[name] == pytest.approx(other[name])
        for name in ("bins", "groups", "versus"):
            pd.testing.assert_frame_equal(pd.DataFrame(one[name]), pd.DataFrame(other[name]))


def test_intervals_under_sampling_weights_are_as_wide_as_the_estimates_vary():
    found = []
    for seed in range(150):
        y, p, random = draw(800, seed=seed)
        given = {
            "sample_weight": random.lognormal(size=800) * (1 + 5 * p),
            "weight_kind": "sampling",
        }
        brier = metrics.paired_differences(y, p, p**2, **given).iloc[0]
        found.append(
            [*metrics.calibration_line(y, p, **given), brier[["difference", "low", "high"]]]
        )
    value, low, high = np.array(found, dtype=float).T
    assert (high - low).mean(axis=1) / 3.92 == pytest.approx(value.std(axis=1), rel=0.15)


def test_whole_weights_ask_unless_the_kinds_agree():
    y, p, _ = draw(200)
    with pytest.raises(Unsettled, match="weight_kind='sampling'"):
        audit(y, p, sample_weight=np.full(200, 1000))
    assert audit(y, p, sample_weight=np.arange(200) % 2)["weight"] == 100
    assert audit(y, p, sample_weight=np.full(200, 0.5))["weight_kind"] == "sampling"


def two_towns(extra):
    """1,000 rows each at one half. Ayr has `extra` positives too many, and Rye as many too few."""
    y = np.concatenate([np.arange(1000) < 500 + extra, np.arange(1000) < 500 - extra])
    return y, np.full(2000, 0.5), {"town": ["Ayr"] * 1000 + ["Rye"] * 1000}


def test_another_column_never_turns_a_failure_into_a_pass():
    y, p, by = two_towns(39)
    assert audit(y, p, by=by)["verdict"] == "not trusted"
    found = audit(y, p, by=by | {"sex": np.arange(2000) % 2})
    assert found["verdict"] == "cannot tell"
    assert "Where town is Ayr, 1,000 rows were promised 50.0% and got 53.9%" in words(found)


def test_an_unproven_gap_is_shown_and_the_headline_claims_no_trust():
    y, p, by = two_towns(20)
    found = audit(y, p, by=by)
    assert found["verdict"] == "trusted"
    assert "got 52.0%" in words(found)
    assert "can be trusted" not in words(found)


def test_tiny_groups_are_not_named_and_use_no_allowance():
    y, p, by = two_towns(39)
    towns = [*by["town"], "Loner", *["Hamlet"] * 7]
    found = audit([*y, *[0, 1] * 4], [*p, *[0.5] * 8], by={"town": towns})
    assert found["groups"] == audit(y, p, by=by)["groups"]
    pooled = audit(y, p, by={"id": np.arange(2000).astype(str)})["groups"]
    assert [(each["group"], each["count"]) for each in pooled] == [("(small groups)", 2000)]


def test_a_rival_can_be_worse_calibrated_and_rank_better():
    y, p, random = draw(6000)
    noisy = expit(logit(p) + random.normal(size=6000))
    honest = pd.Series(y).groupby(pd.qcut(noisy, 10)).transform("mean")
    found = audit(y, honest, versus=expit(2 * logit(p) + 1))
    assert found["other"]["verdict"] == "not trusted"
    assert "This model is better calibrated." in words(found)
    assert "The other model ranks better" in words(found)


def test_near_twins_are_not_told_apart_and_no_bound_is_printed_as_zero():
    y, p, _ = draw()
    found = audit(y, p, versus=p * 1.0001)
    assert not found["other"]["calibration"]["is_proven"]
    assert found["other"]["ranking"]["better"] is None
    assert "0.0000 " not in words(found)
    assert "0.0000)" not in words(found)


@pytest.mark.parametrize("classes", [[1, 0], [True, False], [1, -1]])
def test_the_positive_class_is_found_in_the_first_column(classes):
    y, p, _ = draw(100)
    columns = pd.DataFrame(np.column_stack([p, 1 - p]), columns=classes)
    assert audit(np.where(y, *classes), columns)["rate"] == pytest.approx(y.mean())
