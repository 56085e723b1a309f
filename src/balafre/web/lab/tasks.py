"""Handing a question to a worker process. Cancelling kills it, which stops even a compilation."""

import asyncio
import pickle
import subprocess
import sys
from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import IO, NamedTuple, cast

from balafre.base.refusal import Refusal
from balafre.lab.results import Answer
from balafre.lab.scenario import Scenario
from balafre.lab.variation import Sweep
from balafre.lab.volley import Volley

_BEAT_SECONDS = 0.25
_IDLE_SECONDS = 900
_AT_ONCE = 3


class Task(NamedTuple):
    ask: str
    subject: Volley | Scenario | Sweep
    fights: int
    seed: int | None


class Status(NamedTuple):
    done: float = 0
    compiling: bool = False


class _Worker:
    def __init__(self) -> None:
        # In a session of its own, it is spared the Ctrl+C that is meant for the table.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "balafre.web.lab.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        self.status = Status()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def work(self, task: Task) -> Answer | Refusal:
        tasks, messages = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        try:
            tasks.write(pickle.dumps(task))
            tasks.flush()
            while isinstance(message := pickle.load(messages), Status):
                self.status = message
        except (EOFError, OSError, pickle.UnpicklingError):
            self.kill()
            with suppress(OSError):
                tasks.close()
            return Refusal("lab.error.stopped")
        self.status = Status()
        return cast(Answer | Refusal, message)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()


# A worker that has answered is kept a while: it has loaded NumPy and the kernel, which takes a second.
_idle: dict[_Worker, asyncio.TimerHandle] = {}
_turns = asyncio.Semaphore(_AT_ONCE)


def _hire() -> _Worker:
    while _idle:
        worker, dismissal = _idle.popitem()
        dismissal.cancel()
        if worker.alive:
            return worker
    return _Worker()


def _dismiss(worker: _Worker) -> None:
    del _idle[worker]
    worker.kill()


async def work(task: Task) -> AsyncGenerator[Status | Answer | Refusal, None]:
    """A status at every beat, then the outcome. Closing the generator cancels the work."""
    async with _turns:
        worker, loop = _hire(), asyncio.get_running_loop()
        outcome = loop.run_in_executor(None, worker.work, task)
        try:
            while not (await asyncio.wait([outcome], timeout=_BEAT_SECONDS))[0]:
                yield worker.status
        finally:
            if outcome.done():
                _idle[worker] = loop.call_later(_IDLE_SECONDS, _dismiss, worker)
            else:
                worker.kill()
    yield outcome.result()
