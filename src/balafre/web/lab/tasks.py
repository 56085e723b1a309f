"""Handing a question to a worker process, so that the table's own never waits on it."""

import asyncio
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import IO, Any, cast

from balafre.base.refusal import Refusal
from balafre.lab.results import Answer
from balafre.lab.volley import Volley
from balafre.web.lab.messages import JobProgress, Task

_BEAT_SECONDS = 0.25
_AT_ONCE = 3
# By then the GM's first page is up.
_WARM_AFTER_SECONDS = 3

# A worker is spared the Ctrl+C that is meant for the table. Elsewhere than on Windows, it lowers itself.
if sys.platform == "win32":
    _APART: dict[str, Any] = {
        "creationflags": subprocess.CREATE_NO_WINDOW | subprocess.BELOW_NORMAL_PRIORITY_CLASS
    }
else:
    _APART: dict[str, Any] = {"process_group": 0}


def works_unasked() -> bool:
    return os.environ.get("BALAFRE_BACKGROUND") != "off"


class _Worker:
    """It takes its tasks in turn. Its process starts with the first, and again if it has died."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._thread = ThreadPoolExecutor(1)
        self._lock, self._dismissed = threading.Lock(), False
        self.status = JobProgress()

    def submit(
        self, task: Task | None, cancelled: threading.Event, news: asyncio.Event
    ) -> asyncio.Future[Answer | Refusal]:
        """With no `task`, it only gets the simulator ready. `news` is set at each status, and at the end."""
        loop = asyncio.get_running_loop()
        tell = partial(loop.call_soon_threadsafe, news.set)
        outcome = loop.run_in_executor(self._thread, self._work, task, cancelled, tell)
        outcome.add_done_callback(lambda _: news.set())
        return outcome

    def _started(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._dismissed:
                raise Refusal("lab.error.stopped")
            if self._process is None or self._process.poll() is not None:
                command = [sys.executable, "-P", "-m", "balafre.web.lab.worker"]
                try:
                    self._process = subprocess.Popen(
                        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **_APART
                    )
                except OSError as error:
                    raise Refusal("lab.error.no-worker", cause=error.strerror) from None
            return self._process

    def _work(
        self, task: Task | None, cancelled: threading.Event, tell: Callable[[], object]
    ) -> Answer | Refusal:
        if cancelled.is_set():
            return Refusal("lab.error.stopped")
        try:
            process = self._started()
        except Refusal as refusal:
            return refusal
        orders, messages = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        order: Task | bool | None = task
        try:
            while True:
                orders.write(pickle.dumps(order))
                orders.flush()
                if not isinstance(message := pickle.load(messages), JobProgress):
                    return cast(Answer | Refusal, message)
                self.status, order = message, not cancelled.is_set()
                if order:
                    tell()
        except (EOFError, OSError, pickle.UnpicklingError):
            process.kill()
            process.wait()
            with suppress(OSError):
                orders.close()
            return Refusal("lab.error.stopped")
        finally:
            self.status = JobProgress()

    def dismiss(self) -> None:
        with self._lock:
            self._dismissed = True
            if self._process:
                self._process.kill()
                self._process.wait()


class Workers:
    """The main worker stays, with NumPy and the kernel loaded. While it is taken, a question gets its own."""

    def __init__(self) -> None:
        self._main, self._taken = _Worker(), False
        self._extras: set[_Worker] = set()

    def _hire(self, task: Task) -> _Worker | None:
        # Exact odds need no simulator, and do not wait for it.
        if not self._taken and not (self._main.status.compiling and isinstance(task.subject, Volley)):
            self._taken = True
            return self._main
        if len(self._extras) + 1 < _AT_ONCE:
            self._extras.add(worker := _Worker())
            return worker
        return None

    async def work(self, task: Task) -> AsyncGenerator[JobProgress | Answer | Refusal, None]:
        """A status as it changes, or at every beat; then the outcome. Closing the generator cancels the work.

        The main worker still finishes a compilation, since the next question would only begin it again.
        """
        while not (worker := self._hire(task)):
            yield JobProgress(waiting=True)
            await asyncio.sleep(_BEAT_SECONDS)
        cancelled, news, own = threading.Event(), asyncio.Event(), False
        try:
            outcome = worker.submit(task, cancelled, news)
            while True:
                with suppress(TimeoutError):
                    await asyncio.wait_for(news.wait(), _BEAT_SECONDS)
                if outcome.done():
                    break
                # Until there is news, the status may be that of work done in passing.
                own = own or news.is_set()
                news.clear()
                yield worker.status if own else JobProgress(compiling=worker.status.compiling)
        finally:
            cancelled.set()
            if worker is self._main:
                self._taken = False
            else:
                self._extras.discard(worker)
                worker.dismiss()
        yield outcome.result()

    async def in_passing(self, task: Task | None) -> Answer | Refusal:
        """Short work that nobody watches. It takes its turn with the main worker."""
        return await self._main.submit(task, threading.Event(), asyncio.Event())

    def dismiss(self) -> None:
        """For good: a request that is still being served must not start another."""
        for worker in (self._main, *self._extras):
            worker.dismiss()


WORKERS = Workers()


async def keep_workers() -> None:
    """Runs as long as the table: it gets the simulator ready early, and ends the workers when cancelled."""
    try:
        await asyncio.sleep(_WARM_AFTER_SECONDS)
        if works_unasked():
            await WORKERS.in_passing(None)
        await asyncio.Event().wait()
    finally:
        WORKERS.dismiss()
