"""Progress on standard error: a bar in a terminal, and a few plain lines anywhere else."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any

from balafre.cli.session import Session
from balafre.lab.progress import Progress

_QUIET_SECONDS = 0.5
_LINE_SECONDS = 3.0
_BAR = 24
_INTERRUPTED = 130


class _Shown(Progress):
    def __init__(self, session: Session) -> None:
        self._session, self._live = session, sys.stderr.isatty()
        self._due = monotonic() + (_QUIET_SECONDS if self._live else _LINE_SECONDS)
        self._width = 0
        self._handler: Any = None

    def compiling(self, started: bool) -> None:
        if started:
            self.clear()
            self._session.warn(self._session.say("lab.run.compiling"))
        # The compiler calls back into Python at points that would swallow a KeyboardInterrupt.
        if threading.current_thread() is threading.main_thread():
            self._handler = signal.signal(signal.SIGINT, self._leave if started else self._handler)

    def _leave(self, _signal: int, _frame: object) -> None:
        self._session.warn("\n" + self._session.say("cli.interrupted"))
        os._exit(_INTERRUPTED)

    def advance(self, done: float) -> None:
        if monotonic() < self._due or done >= 1:
            return
        say = self._session.say
        text = say("lab.run.done", percent=int(100 * done))
        if self._live:
            filled = int(done * _BAR)
            text = f"{'█' * filled}{'░' * (_BAR - filled)} {text} · {say('lab.run.cancel')}"
            print(f"\r{text.ljust(self._width)}", end="", file=sys.stderr, flush=True)
            self._width = len(text)
        else:
            self._session.warn(text)
            self._due = monotonic() + _LINE_SECONDS

    def clear(self) -> None:
        if self._width:
            # Two more columns for the terminal's own "^C".
            print(f"\r{' ' * (self._width + 2)}\r", end="", file=sys.stderr, flush=True)
            self._width = 0


@contextmanager
def progress(session: Session) -> Iterator[Progress]:
    shown = _Shown(session)
    try:
        yield shown
    finally:
        shown.clear()
