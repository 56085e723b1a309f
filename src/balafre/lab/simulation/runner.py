"""Runs a kernel on several threads. Tallies are whole numbers, so the order of the work changes nothing."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from typing import NamedTuple

import numpy as np
from numba.core import event

from balafre.lab.progress import Progress
from balafre.lab.results import proportion
from balafre.lab.simulation.kernel.entries import Kernel
from balafre.lab.simulation.kernel.layout import State, Tables, Tally, private, workspace

# A batch takes some milliseconds, which is how long a cancelled run lingers.
_BATCH_WORK = 2_000_000
_REPORT_SECONDS = 0.1


class Job(NamedTuple):
    """`limit` is the most turns of a fight, or blows of a volley."""

    kernel: Kernel
    tables: Tables
    start: State
    seed: int
    limit: int


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Worker:
    """One thread's state and tally."""

    def __init__(self, job: Job) -> None:
        fighters, sides = len(job.start.fighters), len(job.start.bounds) - 1
        self._job = job
        self.state, self._block = workspace(job.start)
        self._fresh = self._block.copy()
        self.tally = Tally(
            wins=private(sides + 1),
            any_dead=private(sides),
            fled=private(sides),
            danger=private(1),
            lengths=private(job.limit + 1),
            fates=private(4 * fighters).reshape(-1, 4),
        )

    def play(self, first: int, end: int) -> None:
        kernel, tables, _, seed, limit = self._job
        kernel(tables, self.state, self._block, self._fresh, self.tally, seed, first, end, limit)


class _Compilation(event.Listener):
    """Numba announces every function that it compiles, and none that it finds in its cache."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self.seen = False

    def on_start(self, event: object) -> None:
        if not self.seen:
            self.seen = True
            self._progress.compiling(True)

    def on_end(self, event: object) -> None:
        pass


def _summed(workers: list[Worker]) -> Tally:
    return Tally(*(np.sum(arrays, axis=0) for arrays in zip(*(each.tally for each in workers), strict=True)))


def run(job: Job, count: int, threads: int | None, progress: Progress) -> Tally:
    """The first batch is played at once, so that a first estimate waits for no thread."""

    def estimate() -> None:
        tally = _summed(workers)
        if played := int(tally.wins.sum()):
            progress.estimate(proportion(min(int(tally.danger[0]), played), played))

    batch = max(1, _BATCH_WORK // (job.limit * (len(job.start.fighters) + len(job.tables.terms) // 8)))
    workers, compilation, begun = [Worker(job)], _Compilation(progress), min(batch, count)
    with event.install_listener("numba:compile", compilation):
        workers[0].play(0, begun)
    if compilation.seen:
        progress.compiling(False)
    estimate()
    firsts, lock, cancelled = iter(range(begun, count, batch)), threading.Lock(), threading.Event()

    def work(worker: Worker) -> None:
        nonlocal begun
        while not cancelled.is_set():
            with lock:
                first = begun = next(firsts, count)
            if first == count:
                break
            worker.play(first, min(first + batch, count))

    workers += [Worker(job) for _ in range(min(threads or all_cores(), -(-count // batch)) - 1)]
    with ThreadPoolExecutor(len(workers)) as pool:
        try:
            futures = [pool.submit(work, each) for each in workers]
            while wait(futures, _REPORT_SECONDS).not_done:
                estimate()
                progress.advance(begun / count)
        finally:
            cancelled.set()
    for future in futures:
        future.result()
    progress.advance(1)
    return _summed(workers)
