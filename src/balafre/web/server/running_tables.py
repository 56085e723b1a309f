"""How a running table makes itself known to other programs of the same user.

Its notice lies in the data folder, and counts for as long as its lock is held: a crash leaves none.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from balafre.base.files import write_bytes
from balafre.base.refusal import Refusal
from balafre.campaign.storage.folder import data_folder, made_data_folder

_LONGEST_START = 60


class RunningTable(msgspec.Struct, frozen=True):
    """`origin` is for players' links, `direct` for the GM's. `named` is the file given to `serve`, if any."""

    origin: str
    direct: str
    lan: bool
    public: str | None
    campaign: str | None
    named: str | None
    public_gm: bool = False


def _own() -> Path:
    return data_folder() / f".table-{os.getpid()}.json"


def _lock_of(notice: Path) -> FileLock:
    return FileLock(notice.with_suffix(".lock"), timeout=0)


def post(notice: RunningTable) -> None:
    with suppress(Refusal, UnicodeError):
        write_bytes(_own(), msgspec.json.encode(notice), overwrite=True)


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink(missing_ok=True)


def withdraw() -> None:
    _remove(_own())


@contextmanager
def alive() -> Iterator[None]:
    """A table whose data folder cannot be written runs unannounced."""
    with ExitStack() as stack:
        stack.callback(_remove, _own().with_suffix(".lock"))
        with suppress(OSError):
            stack.enter_context(_lock_of(_own()))
        stack.callback(withdraw)
        yield


@contextmanager
def starting() -> Iterator[None]:
    """One start at a time, so that the second of two double clicks finds the first one's notice."""
    with ExitStack() as stack:
        with suppress(OSError, Refusal):
            stack.enter_context(FileLock(made_data_folder() / ".starting.lock", timeout=_LONGEST_START))
        yield


def running() -> list[RunningTable]:
    found = []
    for path in sorted(data_folder().glob(".table-*.json")):
        with suppress(OSError, msgspec.DecodeError):
            try:
                with _lock_of(path):
                    _remove(path)
                _remove(path.with_suffix(".lock"))
            except Timeout:
                found.append(msgspec.json.decode(path.read_bytes(), type=RunningTable))
    return found


def origin_of(campaign: Path) -> str | None:
    """Where the table that holds this campaign is, if one does."""
    return next((each.origin for each in running() if each.campaign == str(campaign.resolve())), None)
