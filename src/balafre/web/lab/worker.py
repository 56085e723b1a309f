"""The process that works out the lab's answers. It is started afresh, never forked, on every system.

It reads pickled `Task`s on standard input until that closes. For each, it writes its `JobProgress`, each time
answered by whether to go on, then the answer or a refusal.
"""

import gc
import os
import pickle
import signal
import sys
from contextlib import suppress
from time import monotonic

from balafre.base.refusal import Refusal
from balafre.lab.balance import Search, balance
from balafre.lab.melee import Side
from balafre.lab.odds import odds, rank_armours
from balafre.lab.progress import Progress
from balafre.lab.results import Answer, Estimate
from balafre.lab.scenario import Scenario
from balafre.lab.volley import Volley
from balafre.lab.yardsticks import fresh_party
from balafre.rules.ruleset.loading import preset
from balafre.web.lab.messages import JobProgress, Task

_NICENESS = 5
_QUIET_SECONDS = 0.05


def _send(message: JobProgress | Answer | Refusal) -> None:
    sys.stdout.buffer.write(pickle.dumps(message))
    sys.stdout.buffer.flush()


def _wanted(status: JobProgress) -> bool:
    _send(status)
    return bool(pickle.load(sys.stdin.buffer))


class _Sent(Progress):
    def __init__(self) -> None:
        self._due = monotonic() + _QUIET_SECONDS
        self._danger: Estimate | None = None

    def compiling(self, started: bool) -> None:
        _wanted(JobProgress(compiling=started))

    def estimate(self, danger: Estimate) -> None:
        """The first is sent at once, and the others with the progress."""
        if self._danger is None:
            _wanted(JobProgress(danger=danger))
        self._danger = danger

    def advance(self, done: float) -> None:
        if monotonic() >= self._due:
            if not _wanted(JobProgress(done, danger=self._danger)):
                raise Refusal("lab.error.stopped")
            self._due = monotonic() + _QUIET_SECONDS


def _warm_up() -> Answer:
    rules = preset("pools")
    party = tuple(fresh_party(rules))
    answer = _answer(Task("danger", Scenario(rules, (Side("A", party), Side("B", party))), 1, 0))
    # The compiler leaves a great many objects, which every full collection would go through.
    gc.collect()
    gc.freeze()
    return answer


def _answer(task: Task) -> Answer:
    asked, subject, fights, seed, threads = task
    if isinstance(subject, Volley):
        return (rank_armours if asked == "armours" else odds)(subject, seed, _Sent())
    from balafre.lab.simulation.fights import compare, simulate

    if isinstance(subject, Scenario):
        return simulate(subject, fights, seed, threads, _Sent())
    if isinstance(subject, Search):
        return balance(subject, fights, seed, threads, _Sent())
    return compare(subject, fights, seed, threads, _Sent())


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(_NICENESS)
    # Either means that the table is gone.
    with suppress(EOFError, BrokenPipeError):
        while True:
            task = pickle.load(sys.stdin.buffer)
            try:
                _send(_answer(task) if task else _warm_up())
            except Refusal as refusal:
                _send(refusal)
    os._exit(0)


if __name__ == "__main__":
    main()
