"""Share ranges of work among threads.

These are plain Python threads around code that releases the GIL. Unlike OpenMP's, they sleep
while they wait, so many jobs can share few cores; and they are safe to use after a fork.
"""

import os
from collections.abc import Callable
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
    """A pool that lasts for one `with` block."""

    def __init__(self) -> None:
        self.count = thread_count()
        self._pool = ThreadPoolExecutor(self.count)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def share(self, task: Callable[[int, int], None], items: int, cost: int) -> None:
        """Call `task(first, stop)` on ranges that cover `items`, which `cost` in all."""
        threads = max(1, min(self.count, cost // SMALLEST_TASK))
        tasks = min(items, threads * (1 + cost // (threads * LARGEST_TASK)))
        ranges = [(items * part // tasks, items * (part + 1) // tasks) for part in range(tasks)]
        if threads == 1:
            for first, stop in ranges:
                task(first, stop)
        else:
            for future in [self._pool.submit(task, first, stop) for first, stop in ranges]:
                future.result()
