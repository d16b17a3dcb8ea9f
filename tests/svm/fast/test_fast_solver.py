import logging
import signal
import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.svm import SVC

from oddsmith import threads
from oddsmith.errors import InputError
from oddsmith.svm import fast
from oddsmith.svm.fast import descent, solver
from oddsmith.svm.model import Model
from oddsmith.svm.problem import KERNELS, Kernel, Problem
from oddsmith.svm.solvers import get_solver


def kkt_gap(model, features, positive, problem, weights=None):
    """From the model alone, with numpy's kernels. Asserts that the coefficients are feasible."""
    penalties = np.where(positive, problem.c_pos, problem.c_neg)
    bounds, alphas = {}, {}
    for row, label, bound in zip(
        features, positive, penalties if weights is None else penalties * weights, strict=True
    ):
        bounds[*row, label] = bounds.get((*row, label), 0) + bound
    for row, coefficient in zip(model.support_vectors, model.coefficients, strict=True):
        alphas[*row, coefficient > 0] = abs(coefficient)
    assert alphas.keys() <= bounds.keys()
    keys, bound = np.array(list(bounds)), np.array(list(bounds.values()))
    alpha, is_positive = np.array([alphas.get(key, 0) for key in bounds]), keys[:, -1] == 1
    assert (alpha <= bound * (1 + 1e-12)).all()
    assert abs(model.coefficients.sum()) <= 1e-10 * bound.max()
    residuals = np.where(is_positive, 1, -1) - model.decision_values(keys[:, :-1])
    can_grow, can_shrink = alpha < bound * (1 - 1e-12), alpha > 0
    rising = residuals[np.where(is_positive, can_grow, can_shrink)]
    return rising.max() - residuals[np.where(is_positive, can_shrink, can_grow)].min()


def objective(model):
    matrix = model.kernel.matrix(model.support_vectors, model.support_vectors)
    return np.abs(model.coefficients).sum() - model.coefficients @ matrix @ model.coefficients / 2


def assert_same_answer(features, positive, problem, start=None):
    if problem.kernel.name == "polynomial":
        # With cubic kernels, LIBSVM's own values at 1e-3 can be 0.08 from the optimum.
        problem = replace(problem, tolerance=1e-4)
    ours = fast.solve(features, positive, problem, start=start)
    theirs = get_solver("libsvm")(features, positive, problem)
    assert kkt_gap(ours, features, positive, problem) < problem.tolerance
    assert objective(ours) == pytest.approx(objective(theirs), rel=1e-4)
    expected = theirs.decision_values(features)
    assert ours.decision_values(features) == pytest.approx(expected, abs=0.02)


AWKWARD = {
    "duplicates": lambda x, y: (np.tile(x[:80], (3, 1)), np.tile(y[:80], 3)),
    "opposite labels": lambda x, y: (np.vstack([x, x[:80]]), np.append(y, ~y[:80])),
    "few distinct rows": lambda x, y: (x.round()[:, :2], y),
    "constant columns": lambda x, y: (np.column_stack([x, 0 * x, np.ones(len(x))]), y),
    "only constants": lambda x, y: (np.ones_like(x), y),
    "separable": lambda x, y: (x + 8 * y[:, None] - 4, y),
    "three positives": lambda x, y: (x, np.arange(len(y)) < 3),
    "one column": lambda x, y: (x[:, :1], y),
    "two rows": lambda x, y: (x[:2], np.array([True, False])),
}


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data(case, kernel, noisy_rows):
    assert_same_answer(*AWKWARD[case](*noisy_rows(500)), Problem(4, 1, kernel))


@pytest.mark.parametrize(
    ("rows", "c_pos", "c_neg"), [(2500, 2, 1), (150, 400, 400), (500, 0.01, 0.02)]
)
def test_penalties(rows, c_pos, c_neg, kernel, noisy_rows):
    assert_same_answer(*noisy_rows(rows), Problem(c_pos, c_neg, kernel))


def test_many_columns(kernel, noisy_rows):
    assert_same_answer(*noisy_rows(300, 130), Problem(kernel=replace(kernel, gamma=1 / 130)))


def test_more_free_rows_than_a_working_set_holds(noisy_rows, monkeypatch):
    monkeypatch.setattr(descent, "SMALLEST_SET", 64)
    monkeypatch.setattr(descent, "LARGEST_SET", 64)
    assert_same_answer(*noisy_rows(800), Problem(8, 1))


@pytest.mark.parametrize("c_pos", [1, 8])
def test_real_donors(c_pos, shared_data):
    table = pd.read_csv(shared_data / "kdd98/extract/learning.csv.xz", nrows=3000)
    features = table[["INCOME", "FISTDATE", "LASTDATE", "PGIFT", "RFA_2F"]].fillna(0)
    features = ((features - features.mean()) / features.std()).to_numpy()
    assert_same_answer(features, table["TARGET_B"].to_numpy() == 1, Problem(c_pos, 1))


def test_case_weights_match_svc(kernel, noisy_rows):
    features, positive = noisy_rows(600)
    weights = np.random.default_rng(1).exponential(size=600) * (np.arange(600) % 7 > 0)
    problem, counted = Problem(2, 0.5, kernel), weights > 0
    ours = fast.solve(features, positive, problem, weights=weights)
    svc = SVC(
        kernel=kernel.name.replace("polynomial", "poly"),
        gamma=kernel.gamma,
        coef0=kernel.coef0,
        class_weight={1: 2, 0: 0.5},
    ).fit(features[counted], positive[counted], weights[counted])
    theirs = Model(kernel, svc.support_vectors_, svc.dual_coef_[0], svc.intercept_[0])
    assert kkt_gap(ours, features, positive, problem, weights) < problem.tolerance
    assert objective(ours) == pytest.approx(objective(theirs), rel=1e-4)
    assert ours.decision_values(features) == pytest.approx(
        svc.decision_function(features), abs=0.02
    )


@settings(derandomize=True, deadline=None, max_examples=80, database=None)
@given(
    seed=st.integers(0, 1000),
    rows=st.integers(2, 500),
    name=st.sampled_from(KERNELS),
    coef0=st.sampled_from([-1.0, 0.0, 1.0]),
    penalties=st.tuples(st.floats(0.001, 10), st.floats(0.001, 10)),
    tolerance=st.sampled_from([1e-1, 1e-3, 1e-7]),
)
def test_any_problem_meets_its_tolerance(seed, rows, name, coef0, penalties, tolerance):
    random = np.random.default_rng(seed)
    features = random.standard_normal((rows, 1 + seed % 4)).round(seed % 3)
    positive = np.append([True, False], random.random(rows - 2) < 0.3)
    weights = random.uniform(0.1, 2, rows)
    problem = Problem(*penalties, Kernel(name, 0.3, 2, coef0), tolerance)
    model = fast.solve(features, positive, problem, weights=weights)
    assert kkt_gap(model, features, positive, problem, weights) < tolerance


@pytest.mark.parametrize(("scale", "shift"), [(1, 1e9), (1e30, 0), (1e-30, 0)])
def test_rbf_answers_do_not_depend_on_units(scale, shift, noisy_rows):
    features, positive = noisy_rows(200)
    expected = get_solver("libsvm")(features, positive, Problem()).decision_values(features)
    features = features * scale + shift
    model = fast.solve(features, positive, Problem(kernel=Kernel(gamma=scale**-2)))
    assert fast.decision_values(model, features) == pytest.approx(expected, abs=0.005)


def test_float64_takes_over_when_float32_drifts(noisy_rows, monkeypatch):
    monkeypatch.setattr(solver, "_working_rows", lambda dual, _: dual.rows.astype(np.float32))
    monkeypatch.setattr(descent, "DESCENT_ROUNDS", 100)
    features, positive = noisy_rows(100)
    problem = Problem(kernel=Kernel("linear"))
    model = fast.solve(features + 1000, positive, problem)
    assert kkt_gap(model, features + 1000, positive, problem) < problem.tolerance


@pytest.mark.parametrize(("before", "after"), [(1, 8), (8, 1)])
def test_warm_starts_along_a_grid(before, after, kernel, noisy_rows):
    features, positive = noisy_rows(500)
    start = fast.solve(features, positive, Problem(before, 1, kernel))
    assert_same_answer(features, positive, Problem(after, 1, kernel), start)


@pytest.mark.parametrize("columns", [3, 4])
def test_a_warm_start_from_other_rows_does_no_harm(columns, noisy_rows):
    features, positive = noisy_rows(300)
    start = get_solver("libsvm")(features[:200, :columns], positive[:200], Problem(5, 5))
    assert_same_answer(features[100:], positive[100:], Problem(), start)


def test_no_bit_depends_on_threads_or_row_order(kernel, noisy_rows, monkeypatch):
    features, positive = noisy_rows(1001)
    monkeypatch.setattr(threads, "SMALLEST_TASK", 1)
    answers = set()
    for count, step in [(1, 1), (2, 1), (5, -1)]:
        monkeypatch.setattr(threads, "thread_count", lambda count=count: count)
        model = fast.solve(features[::step], positive[::step], Problem(2, 1, kernel))
        answers.add(model.coefficients.tobytes() + fast.decision_values(model, features).tobytes())
    assert len(answers) == 1


def test_stopping_short_warns(noisy_rows, monkeypatch):
    monkeypatch.setattr(solver, "STEP_LIMIT", 1000)
    with pytest.warns(RuntimeWarning, match="before converging.*KKT gap"):
        model = fast.solve(*noisy_rows(100), Problem(1e9, 1e9, Kernel("linear")))
    assert np.isfinite(model.coefficients).all()


@pytest.mark.parametrize("value", [np.nan, np.inf, 1e200])
def test_a_kernel_that_is_not_finite_is_refused(value, kernel, noisy_rows):
    features, positive = noisy_rows(20)
    features[3, 1] = value
    with pytest.raises(InputError, match="not finite"):
        fast.solve(features, positive, Problem(kernel=kernel))


def test_rows_of_the_wrong_width_are_not_scored(noisy_rows):
    model = fast.solve(*noisy_rows(20), Problem())
    with pytest.raises(InputError, match="4 columns"):
        fast.decision_values(model, np.ones((2, 5)))


def test_ctrl_c_stops_a_long_fit_within_a_few_rounds(noisy_rows, caplog, monkeypatch):
    monkeypatch.setattr(threads, "thread_count", lambda: 2)
    threads_before = threading.active_count()
    # From another thread, so that the signal arrives while compiled code runs.
    press = threading.Thread(target=signal.raise_signal, args=[signal.SIGINT])

    def press_in_second_round(record):
        if record.getMessage().startswith("round 2:"):
            press.start()
        return True

    monkeypatch.setattr(descent.logger, "filters", [press_in_second_round])
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with caplog.at_level(logging.DEBUG, "oddsmith"), pytest.raises(KeyboardInterrupt):
            fast.solve(*noisy_rows(50_000), Problem(400, 400))
    finally:
        signal.signal(signal.SIGINT, handler)
    press.join()
    assert "round 20:" not in caplog.text
    assert threading.active_count() == threads_before
