import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import expit
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_classification
from sklearn.dummy import DummyClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder
from sklearn.svm import LinearSVC

from oddsmith.errors import InputError
from oddsmith.wrappers import SimilarityBinning


def by_attributes(X, y, neighbours, weights=None, **options):
    """A dummy's probabilities are constant, so the attributes alone set the distance."""
    sba = SimilarityBinning(DummyClassifier(), neighbours=neighbours, cv="training", **options)
    return sba.fit(X, y, weights)


def test_the_supplier_table_of_the_slides_by_hand():
    X = pd.DataFrame(
        {
            "supplier": ["S1", "S2", "S1", "S1", "S1"],
            "product": ["P1", "P1", "P2", "P3", "P3"],
            "quantity": [85, 90, 86, 96, 80],
        }
    )
    sba = by_attributes(X, ["NO", "NO", "YES", "YES", "YES"], 3)
    # Squared distances: 0, 1 + 25/256, 1 + 1/256, 1 + 121/256, 1 + 25/256. Rows 1 and 4 tie.
    assert sba.predict_proba(X[:1]) == pytest.approx(np.array([[0.5, 0.5]]))
    assert sba.predict(X[3:4]).tolist() == ["YES"]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("distance_weighted", [False, True])
def test_equals_nearest_neighbours_on_attributes_and_probabilities(classes, distance_weighted):
    X, y = make_classification(900, 5, n_informative=3, n_classes=classes, random_state=0)
    model = GaussianNB().fit(X[:200], y[:200])
    joined = np.hstack([X, model.predict_proba(X)])
    joined = MinMaxScaler().fit(joined[200:600]).transform(joined) / np.sqrt(joined.shape[1])
    vote = (lambda distance: 1 / (distance + 0.001)) if distance_weighted else "uniform"
    peer = KNeighborsClassifier(10, weights=vote).fit(joined[200:600], y[200:600])
    sba = SimilarityBinning(model, cv="prefit", distance_weighted=distance_weighted)
    sba.fit(X[200:600], y[200:600])
    assert sba.predict_proba(X[600:]) == pytest.approx(peer.predict_proba(joined[600:]))


def brute_force(reference, y, query, neighbours):
    """Column 0 is numeric and spans 0 to 4; column 1 is categorical. Sums of 1/16 are exact."""

    def squared(row):
        known = [value / 4 for value in (row[0], query[0]) if value is not None]
        gap = abs(known[0] - known[1]) if len(known) == 2 else 1
        if len(known) == 1:
            gap = max(known[0], 1 - known[0])
        return gap**2 + (row[1] is None or row[1] != query[1])

    distances = np.array([squared(row) for row in reference])
    radius = np.sort(distances)[neighbours - 1]
    inside, tied = y[distances < radius], y[distances == radius]
    return (inside.sum() + (neighbours - len(inside)) * tied.mean()) / neighbours


mixed_rows = st.tuples(st.none() | st.integers(0, 4), st.none() | st.sampled_from("abc"))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.tuples(mixed_rows, st.integers(0, 1), st.integers(0, 3)), max_size=12),
    mixed_rows,
    st.integers(1, 4),
    st.randoms(use_true_random=False),
)
def test_gaps_ties_and_weights_match_brute_force_in_any_order(rows, query, neighbours, random):
    rows = [*rows, ((0, "a"), 0, 2), ((4, "b"), 1, 2)]
    repeated = [(row, label) for row, label, count in rows for _ in range(count)]
    reference, labels = zip(*repeated, strict=True)
    random.shuffle(rows)
    X, y, weights = map(list, zip(*rows, strict=True))
    probability = by_attributes(X, y, neighbours, weights).predict_proba([query])[0, 1]
    assert probability == pytest.approx(brute_force(reference, np.array(labels), query, neighbours))


def test_rounding_does_not_break_a_tie():
    sba = by_attributes([[0.1], [0.3], [0.9]], [0, 1, 1], 1)
    assert sba.predict_proba([[0.2]])[0, 1] == pytest.approx(0.5)


def test_light_weights_widen_the_bin():
    sba = by_attributes([[0], [1], [2], [9]], [1, 0, 1, 0], 1, [0.25, 0.5, 0.5, 7])
    assert sba.predict_proba([[0]])[0, 1] == pytest.approx(0.5)


@pytest.mark.parametrize("X", [[[1.0]] * 4, [[np.nan]] * 4, [[-1e308], [1e308]] * 2])
def test_columns_that_tell_nothing_give_the_base_rate(X):
    probabilities = by_attributes(X, [0, 0, 1, 1], 2).predict_proba([[1e308], [0], [np.nan]])
    assert probabilities == pytest.approx(np.full((3, 2), 0.5))


def test_numbers_can_stand_for_categories():
    X, y = pd.DataFrame({"region": [1, 2, 9]}), [0, 1, 1]
    new = pd.DataFrame({"region": [1.0, 0.0, np.nan]})
    sba = by_attributes(X, y, 1, categorical=["region"])
    assert sba.predict_proba(new)[:, 1] == pytest.approx([0, 2 / 3, 2 / 3])


@pytest.mark.parametrize(
    "column",
    [
        pd.to_datetime(["1997-01-01", "1998-01-01", None]),
        pd.to_datetime(["1997-01-01", "1998-01-01", None], utc=True),
        pd.to_timedelta([1, 2, None], unit="D"),
        pd.array([1, 2, None], dtype="Int64"),
        pd.array([False, True, None], dtype="boolean"),
        pd.Categorical([7, 8, None]),
    ],
)
def test_pandas_column_types(column):
    X = pd.DataFrame({"column": column})
    assert by_attributes(X, [0, 1, 1], 1).predict_proba(X[:2])[:, 1].tolist() == [0, 1]


def test_recovers_what_the_model_cannot_see():
    generator = np.random.default_rng(0)
    X = pd.DataFrame({"x": generator.normal(size=4000), "kind": generator.choice(["a", "b"], 4000)})
    truth = expit(2 * X["x"] * np.where(X["kind"] == "a", 1, -1))
    y = generator.random(4000) < truth
    columns = make_column_transformer((OneHotEncoder(), ["kind"]), remainder="passthrough")
    sba = SimilarityBinning(make_pipeline(columns, LogisticRegression()), neighbours=100, cv=3)
    sba.fit(X, y)
    assert np.abs(sba.predict_proba(X[:500])[:, 1] - truth[:500]).mean() < 0.05
    assert np.abs(sba.estimator_.predict_proba(X)[:, 1] - truth).mean() > 0.25


def test_gain_ratio_by_hand():
    X = [["a", "u", 0], ["a", "v", 1], ["b", "u", 2], ["b", "v", 3]]
    sba = by_attributes(X, [0, 0, 1, 1], 1, attribute_weights="gain_ratio")
    assert sba.attribute_weights_ == pytest.approx([1, 0, 0.5, 0, 0])


def test_attribute_weights_silence_noise():
    generator = np.random.default_rng(0)
    X = generator.random((1500, 20))
    y = generator.random(1500) < X[:, 0]

    def error(attribute_weights):
        sba = by_attributes(X[:1200], y[:1200], 50, attribute_weights=attribute_weights)
        return np.abs(sba.predict_proba(X[1200:])[:, 1] - X[1200:, 0]).mean()

    assert max(error("gain_ratio"), error([1] + [0] * 19)) < 0.7 * error("equal")


def test_which_rows_are_kept():
    X, y = make_classification(200, 4, random_state=0)
    held_out = SimilarityBinning(GaussianNB()).fit(X, y)
    assert (held_out.estimator_.class_count_.sum(), len(held_out.reference_)) == (150, 50)
    shared = SimilarityBinning(GaussianNB(), cv="training").fit(X, y)
    assert (shared.estimator_.class_count_.sum(), len(shared.reference_)) == (200, 200)
    crossed = SimilarityBinning(GaussianNB(), cv=4).fit(X, y)
    expected = cross_val_predict(GaussianNB(), X, y, cv=4, method="predict_proba")[:, 1]
    assert np.sort(crossed.reference_[:, -1]) == pytest.approx(np.sort(expected))


def test_without_scores_it_is_plain_nearest_neighbours():
    X, y = make_classification(100, 4, random_state=0)
    sba = SimilarityBinning(FrozenEstimator(LinearSVC().fit(X, y)), score_weight=0).fit(X, y)
    peer = make_pipeline(MinMaxScaler(), KNeighborsClassifier(10)).fit(X, y)
    assert sba.predict_proba(X) == pytest.approx(peer.predict_proba(X))


@pytest.mark.parametrize("all_tied", [False, True])
def test_memory_stays_far_below_a_square_matrix(all_tied):
    rows = 4000
    X = np.random.default_rng(0).random((rows, 2)) * (not all_tied)
    tracemalloc.start()
    try:
        by_attributes(X, np.arange(rows) % 2, 10).predict_proba(X)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < rows * rows


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        ([[0], [np.inf]], {}, "row 1: column 0 holds inf"),
        ([[0.5], ["n/a"]], {}, "row 1: column 0 holds 'n/a'"),
        (sparse.eye(2), {}, "toarray"),
        ([[0], [1]], {"neighbours": 3}, "calibration rows count 2"),
        ([[0], [1]], {"attribute_weights": [1, 1]}, "each of the 1 columns"),
        ([[0], [1]], {"attribute_weights": "gain ratio"}, 'Did you mean "gain_ratio"'),
        ([[0], [1]], {"categorical": [True]}, "positions from 0 to 0"),
        ([[0], [1]], {"score_weight": -1}, "score_weight cannot be -1"),
        (pd.DataFrame({"region": [0, 1]}), {"categorical": ["regoin"]}, 'Did you mean "region"'),
    ],
)
def test_bad_input(X, options, message):
    with pytest.raises(InputError, match=message):
        by_attributes(X, [0, 1], **{"neighbours": 1, **options})
