"""Share work among threads.

These are plain Python threads around code that releases the GIL. Unlike OpenMP's, they sleep
while they wait, so many jobs can share few cores; and they are safe to use after a fork.
"""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from multiprocessing.pool import ThreadPool
from typing import Self, TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

# In multiply-adds. Less is not worth waking a thread for, and more would keep Ctrl-C waiting.
SMALLEST_TASK = 4_000_000
LARGEST_TASK = 1_000_000_000
# The most cells of tables that tasks may hold between them.
_CELLS_AT_ONCE = 2**25


def thread_count() -> int:
    """OMP_NUM_THREADS, which Snakemake sets for each job, but no more than the usable cores."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    asked = os.environ.get("OMP_NUM_THREADS", "").split(",")[0].strip()
    if asked.isdecimal() and int(asked) > 0:
        return min(int(asked), cores or 1)
    return cores or 1


def side_by_side(task: Callable[[Item], Result], items: Sequence[Item], cells: int) -> list[Result]:
    """The task's result for each item, which takes up to so many `cells` of memory.

    Tasks that are too large to share the memory take turns, and keep their libraries' own threads.
    """
    if (threads := min(thread_count(), len(items), _CELLS_AT_ONCE // cells)) < 2:
        return list(map(task, items))
    # LightGBM keeps one count of threads for the process, so every task must come to the same.
    pools = ThreadpoolController()
    alone = partial(pools.limit, limits=1, user_api="openmp")
    # Unlike an executor, this pool does not keep Ctrl-C waiting for its tasks.
    with pools.limit(limits=1, user_api="blas"), ThreadPool(threads, alone) as pool:
        return pool.map(task, items, chunksize=1)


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
