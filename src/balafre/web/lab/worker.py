"""The process that works out the lab's answers, so that the table's own never waits on it.

It reads pickled `Task`s on standard input until that closes. For each, it writes pickled `Status`es, then
the answer or a refusal.
"""

import os
import pickle
import signal
import sys
from contextlib import suppress

from balafre.base.refusal import Refusal
from balafre.lab.progress import Progress
from balafre.lab.results import Answer
from balafre.lab.scenario import Scenario
from balafre.lab.volley import Volley
from balafre.web.lab.tasks import Status, Task

_NICENESS = 5


def _send(message: Status | Answer | Refusal) -> None:
    sys.stdout.buffer.write(pickle.dumps(message))
    sys.stdout.buffer.flush()


class _Sent(Progress):
    def compiling(self, started: bool) -> None:
        _send(Status(compiling=started))

    def advance(self, done: float) -> None:
        _send(Status(done))


def _answer(task: Task) -> Answer:
    if isinstance(task.subject, Volley):
        from balafre.lab.odds import odds, rank_armours

        return (rank_armours if task.ask == "armours" else odds)(task.subject, task.seed, _Sent())
    from balafre.lab.simulation.fights import compare, simulate

    if isinstance(task.subject, Scenario):
        return simulate(task.subject, task.fights, task.seed, None, _Sent())
    return compare(task.subject, task.fights, task.seed, None, _Sent())


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    # Either means that the table is gone.
    with suppress(EOFError, BrokenPipeError):
        while True:
            task = pickle.load(sys.stdin.buffer)
            try:
                _send(_answer(task))
            except Refusal as refusal:
                _send(refusal)
    os._exit(0)


if __name__ == "__main__":
    main()
