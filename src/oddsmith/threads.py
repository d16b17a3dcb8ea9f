"""Share ranges of work among threads.

These are plain Python threads around code that releases the GIL. Unlike OpenMP's, they sleep
while they wait, so many jobs can share few cores; and they are safe to use after a fork.
"""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Self

# In multiply-adds. Less is not worth waking a thread for, and more would keep Ctrl-C waiting.
SMALLEST_TASK = 4_000_000
LARGEST_TASK = 1_000_000_000


def thread_count() -> int:
    """OMP_NUM_THREADS, which Snakemake sets for each job, but no more than the usable cores."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    asked = os.environ.get("OMP_NUM_THREADS", "").split(",")[0].strip()
    if asked.isdecimal() and int(asked) > 0:
        return min(int(asked), cores or 1)
    return cores or 1


class Threads:
    """The calling thread, and helpers that last for one `with` block."""

    def __init__(self) -> None:
        self.count = thread_count()
        self._pool = ThreadPoolExecutor(max(1, self.count - 1))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def share(self, task: Callable[[int, int], None], items: int, cost: int) -> None:
        """Call `task(first, stop)` on ranges that cover `items`, which `cost` in all.

        Each thread takes the next range when it is free, so none waits for one that wakes late.
        """
        threads = max(1, min(self.count, cost // SMALLEST_TASK))
        pending = deque(_ranges(items, cost, threads))

        def work() -> None:
            while True:
                try:
                    first, stop = pending.popleft()
                except IndexError:
                    return
                task(first, stop)

        helpers = [self._pool.submit(work) for _ in range(threads - 1)]
        try:
            work()
        finally:
            pending.clear()
            for helper in helpers:
                if not helper.cancel():
                    helper.result()


def _ranges(items: int, cost: int, threads: int) -> Iterator[tuple[int, int]]:
    """Ever shorter, so that the threads finish together."""
    shortest, longest = (max(1, items * n // max(cost, 1)) for n in (SMALLEST_TASK, LARGEST_TASK))
    first = 0
    while first < items:
        share = items if threads == 1 else (items - first) // (2 * threads)
        stop = min(first + min(max(share, shortest), longest), items)
        yield first, stop
        first = stop
