"""Closing the console's window, on Windows. The process then lasts only as long as its handler."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# CTRL_CLOSE_EVENT, CTRL_LOGOFF_EVENT and CTRL_SHUTDOWN_EVENT.
_ENDINGS = (2, 5, 6)


def handler_for(last_words: Callable[[], object]) -> Callable[[int], bool]:
    """Its answer says whether the event was its own: Ctrl+C is left to Python."""

    def handle(event: int) -> bool:
        if event in _ENDINGS:
            last_words()
        return event in _ENDINGS

    return handle


@contextmanager
def when_closed(last_words: Callable[[], object]) -> Iterator[None]:
    """`last_words` runs on a thread of its own, and has five seconds. Other systems send SIGHUP instead."""
    if sys.platform == "win32":
        import ctypes

        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)(handler_for(last_words))
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, False)
    else:
        yield
