import os

import pytest

from oddsmith import threads


@pytest.mark.parametrize(
    ("setting", "count"), [("1", 1), ("3,2", 3), ("64", 4), ("", 4), ("0", 4), ("many", 4)]
)
def test_the_thread_count_is_what_is_asked_up_to_the_cores(setting, count, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(4), raising=False)
    monkeypatch.setenv("OMP_NUM_THREADS", setting)
    assert threads.thread_count() == count


@pytest.mark.parametrize("count", [1, 3])
def test_long_work_is_cut_short_enough_for_ctrl_c(count, monkeypatch):
    monkeypatch.setattr(threads, "thread_count", lambda: count)
    parts = []
    with threads.Threads() as pool:
        pool.share(lambda *ends: parts.append(range(*ends)), 1000, 50 * threads.LARGEST_TASK)
    assert sorted(item for part in parts for item in part) == list(range(1000))
    assert max(map(len, parts)) <= 1000 / 50
