import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from oddsmith import metrics
from oddsmith.errors import InputError
from oddsmith.metrics import windows


def errors_by_definition(y, p, window, absolute):
    ranked = np.sort(p)
    labels = [y[p == value].mean() for value in ranked]
    rates = sliding_window_view(labels, window).mean(axis=1, keepdims=True)
    gaps = sliding_window_view(ranked, window) - rates
    return np.abs(gaps).mean(axis=1) if absolute == "row" else np.abs(gaps.mean(axis=1))


@pytest.mark.parametrize("window", [1, 100, 257])
def test_cal_agrees_with_its_definition(sample, window):
    y, p, _ = sample
    expected = errors_by_definition(y, p, window, "window").mean()
    assert metrics.cal(y, p, window=window) == pytest.approx(expected)


@pytest.mark.parametrize("absolute", ["row", "window"])
@pytest.mark.parametrize("window", [None, 1, 256])
def test_cal_bin_agrees_with_its_definition(sample, window, absolute):
    y, p, _ = sample
    by_class = [
        errors_by_definition(labels, probabilities, window or 25, absolute)[:-1].mean()
        for labels, probabilities in [(y, p), (~y, 1 - p)]
    ]
    assert metrics.cal_bin(y, p, window=window, absolute=absolute) == pytest.approx(
        np.mean(by_class)
    )


def test_one_window_by_hand():
    y, p = [0, 1], [0.2, 0.8]
    assert metrics.cal_bin(y, p, window=2) == pytest.approx(0.3)
    assert metrics.cal_bin(y, p, window=2, absolute="window") == pytest.approx(0)


def test_rows_sorted_by_label_do_not_make_the_base_rate_look_miscalibrated():
    assert metrics.cal_bin([0] * 150 + [1] * 50, [0.25] * 200) == pytest.approx(0, abs=1e-12)


def test_a_million_rows_need_no_table_of_windows_by_rows():
    # With no positives, each window's error is its mean probability, and those average 1/2.
    p = np.linspace(0, 1, 1_000_000)
    assert metrics.cal_bin(np.zeros(len(p)), p) == pytest.approx(0.5, abs=1e-9)


def test_huge_weights_are_measured_on_evenly_spaced_windows(sample, monkeypatch):
    y, p, _ = sample
    exact = metrics.cal_bin(y, p, sample_weight=np.full(257, 100))
    monkeypatch.setattr(windows, "_MOST_WINDOWS", 5000)
    spaced = metrics.cal_bin(y, p, sample_weight=np.full(257, 1e12))
    assert spaced == pytest.approx(exact, rel=1e-4)


def test_too_few_rows_are_refused():
    with pytest.raises(InputError, match="window is 100, but there are 2 rows"):
        metrics.cal([0, 1], [0.2, 0.8])
    with pytest.raises(InputError, match="weights count as rows"):
        metrics.cal_bin([0, 1] * 10, [0.2, 0.8] * 10, sample_weight=[0.05] * 20)
