"""Transactions on whichever file has the campaign's path: waiting for its lock, and following a new one."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event, RLock, get_ident
from typing import NamedTuple

from balafre.base.refusal import Refusal
from balafre.campaign.storage import backups, database, schema, unfinished_write
from balafre.campaign.storage.live_copy import LiveCopy
from balafre.campaign.storage.store import Store

# Larger files are read whole only when the table opens or a copy is made: a command must stay quick.
_VERIFIED_BYTES = 1_000_000
_FIRST_PAUSE, _LONGEST_PAUSE = 0.0005, 0.02
# The least that is waited, as a share of `LOCK_SECONDS`, by a commit and by a reader who follows a refusal.
_GRACE = 0.05


class Connected(NamedTuple):
    """With `is_copy`, the connection is to a copy in memory, which lasts until the file changes at all."""

    connection: sqlite3.Connection
    is_copy: bool = False


class CampaignFile:
    """Threads take turns on one connection. One that waits for another program lets the others by."""

    def __init__(self, path: Path, connect: Callable[[Path], Connected] | Store) -> None:
        """Given a store, it stays on that one, which is in memory."""
        self.path = path
        self.live_copy = LiveCopy(path)
        # What the user should know of the file, though it stopped nothing.
        self.warnings: list[Refusal] = []
        # Called once, just before the transaction under way waits for the disk.
        self.before_commit: Callable[[], None] | None = None
        self._is_backup = not isinstance(connect, Store) and backups.is_backup(path)
        self._store = connect if isinstance(connect, Store) else None
        self._connect = None if isinstance(connect, Store) else connect
        self._lock = RLock()
        self._holder: int | None = None
        self._identity: tuple[int, ...] = ()
        self._is_copy = False
        self._verified = False
        self._locked_out = False
        self._closed = False
        self._impatient = Event()

    def stop_waiting(self) -> None:
        """From now on, what would have to wait for another program is refused, those waiting included."""
        self._impatient.set()

    def close(self) -> None:
        """Once the transaction under way has ended."""
        self.stop_waiting()
        with self._lock:
            self._closed = True
            if self._store:
                self._store.connection.close()

    @contextmanager
    def transaction(self, mode: str) -> Iterator[Store]:
        """One inside another is part of it. All its waiting has one deadline."""
        if self._store and self._holder == get_ident():
            yield self._store
            return
        grace, reads = _GRACE * database.LOCK_SECONDS, mode == "DEFERRED"
        if self._is_backup and not reads:
            raise Refusal("is-a-backup", path=self.path)
        # Screens queue up to read: once one has waited in vain, the others need not each do so in turn.
        deadline = time.monotonic() + (grace if reads and self._locked_out else database.LOCK_SECONDS)
        try:
            self._patiently(lambda: self._take_turn(mode, deadline), deadline)
        except Refusal as refusal:
            self._locked_out = reads and refusal.code == "file-locked"
            raise
        store = self._store
        assert store
        self._holder, self._locked_out, patience = get_ident(), False, max(grace, deadline - time.monotonic())
        try:
            with self._or_roll_back():
                if is_copied := not reads and self._connect is not None:
                    self.warnings += self.live_copy.begin(store)
                yield store
                if is_copied:
                    self.live_copy.take_rows(store)
                if self.before_commit:
                    self.before_commit()
                self._patiently(lambda: self._commit(store), time.monotonic() + patience)
                self.live_copy.commit()
        finally:
            self.live_copy.close()
            self._holder = self.before_commit = None
            self._lock.release()

    def _commit(self, store: Store) -> None:
        if not database.commit(store.connection):
            self.warnings.append(Refusal("sync-failed", path=self.path))

    def _patiently(self, attempt: Callable[[], object], deadline: float) -> None:
        pause = _FIRST_PAUSE
        while True:
            try:
                with database.guarded(self.path):
                    attempt()
                return
            except Refusal as refusal:
                if (
                    refusal.code != "file-locked"
                    or time.monotonic() > deadline
                    or self._impatient.wait(pause)
                ):
                    raise
            pause = min(2 * pause, _LONGEST_PAUSE)

    def _take_turn(self, mode: str, deadline: float) -> None:
        """Returns holding both the threads' lock and the file's, or fails holding neither."""
        if not self._lock.acquire(timeout=max(0, deadline - time.monotonic())):
            raise Refusal("file-locked", path=self.path)
        try:
            if self._closed:
                raise Refusal("campaign-closed")
            with self._or_roll_back():
                self._begin(mode)
        except BaseException:
            self._lock.release()
            raise

    @contextmanager
    def _or_roll_back(self) -> Iterator[None]:
        """What looks like damage may be a file half copied, so the next transaction connects afresh."""
        try:
            with database.guarded(self.path):
                yield
        except BaseException as error:
            if self._store:
                database.roll_back(self._store.connection)
            if isinstance(error, Refusal) and error.root.code in database.DAMAGE:
                self._disconnect()
            raise

    def _disconnect(self) -> None:
        if self._store and self._connect:
            self._store.connection.close()
            self._store = None

    def _identify(self) -> tuple[int, ...]:
        found = self.path.stat()
        changes = (found.st_size, found.st_mtime_ns, found.st_mode) if self._is_copy else ()
        return (found.st_ino, bool(found.st_size), *changes)

    def _begin(self, mode: str) -> None:
        if self._connect is None:
            assert self._store
            self._store.connection.execute(f"BEGIN {mode}")
            return
        self.warnings += unfinished_write.settle(self.path)
        # Writing on to a file that has been moved away would lose entries.
        if self._store and self._identify() != self._identity:
            self._disconnect()
        if self._store is None:
            connection, self._is_copy = self._connect(self.path)
            self._store, self._verified = Store(connection, self.path), self._is_copy
            self._identity = self._identify()
        store = self._store
        # SQLite trusts its cached pages while a counter is unchanged, as it is in a copy with as many writes.
        store.connection.execute("PRAGMA shrink_memory")
        store.connection.execute(f"BEGIN {mode}")
        if database.format_of(store.connection) != schema.FORMAT:
            self._disconnect()
            self._begin(mode)
        elif not self._is_copy and store.whole_size() <= _VERIFIED_BYTES and not self._verified:
            store.verify()
            self._verified = True
