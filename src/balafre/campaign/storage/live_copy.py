"""The backup that has every entry as soon as it is played, for as long as a table runs.

Another file may take the campaign's place at any moment, even just before the table is killed. So the copy is
on disk, and whoever writes to the campaign writes to it too. It is never synced, which makes it cheap: after
a power cut, it is the campaign that has everything.
"""

import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from zlib import crc32

from balafre.base.files import write_bytes
from balafre.base.refusal import Refusal
from balafre.campaign.storage import backups, database, proposals, schema
from balafre.campaign.storage.store import Store

REASON = "live"
# In a browser, no other program can reach the campaign's file.
IS_NEEDED = sys.platform != "emscripten"
_PATIENCE_SECONDS = 1


def path_of(campaign: Path) -> Path:
    return backups.folder_of(campaign) / f"{REASON}.balafre"


def with_backups(campaign: Path) -> list[backups.Backup]:
    """The live copy, if there is one, then the dated backups."""
    live = []
    with suppress(OSError):
        made = datetime.fromtimestamp(path_of(campaign).stat().st_mtime).astimezone()
        live.append(backups.Backup(path_of(campaign), made, REASON))
    return live + backups.of(campaign)


def is_current(store: Store) -> bool:
    with suppress(Refusal), backups.looking_into(path_of(store.path)) as copy:
        return copy.tip() == store.tip()
    return False


def retire(campaign: Path, holder: Path) -> None:
    """Delete it if the file `holder` is sound and has all its entries. Otherwise it becomes a backup."""
    if not (path := path_of(campaign)).exists():
        return
    reason = backups.REPLACED
    with suppress(Refusal), backups.looking_into(path) as copy:
        copy.verify()
        reason, entries = "play", backups.checksums(copy)
        with backups.looking_into(holder) as store:
            store.verify()
            if backups.holds(store, entries):
                reason = ""
            elif not _is_of_another_format(copy):
                reason = backups.OVERWRITTEN
    if reason:
        _set_aside(campaign, reason)
    else:
        with database.guarded(path):
            path.unlink(missing_ok=True)
        # An empty folder would keep the name from another campaign.
        with suppress(OSError):
            path.parent.rmdir()


def _is_of_another_format(copy: Store) -> bool:
    """An upgrade changes checksums, though it loses nothing: there is then nothing to tell the GM."""
    return database.format_of(copy.connection) != schema.FORMAT


def _set_aside(campaign: Path, reason: str) -> Path:
    path, aside = path_of(campaign), backups.new_path(campaign, reason)
    with database.guarded(path):
        with path.open("rb+") as file:
            os.fsync(file.fileno())
        path.rename(aside)
    return aside


class LiveCopy:
    """Its part in each write to the campaign, whose lock is held meanwhile. Its failures stop no play."""

    def __init__(self, campaign: Path) -> None:
        self._campaign, self._path = campaign, path_of(campaign)
        # A table starts one. Other programs only keep up the one that they find.
        self.is_wanted = False
        self.fault: Refusal | None = None
        self._copy: Store | None = None

    def begin(self, store: Store) -> list[Refusal]:
        """If the campaign no longer has its entries, it is set aside and begun again. Returns that news."""
        self.fault, told = None, []
        if self.is_wanted or os.path.lexists(self._path):
            with self._attempt():
                if os.path.lexists(self._path) and (reason := self._join(store)):
                    self.close()
                    aside = _set_aside(self._campaign, reason)
                    if reason == backups.OVERWRITTEN:
                        told.append(Refusal("was-overwritten", path=self._campaign, backup=aside))
                if self._copy is None:
                    self._start(store)
        return told

    def _join(self, store: Store) -> str | None:
        """Returns why it must be set aside, if it must."""
        try:
            with database.guarded(self._path):
                head, fingerprint = (copy := self._connect()).tip()
                if _is_of_another_format(copy):
                    return "play"
        except Refusal as refusal:
            if refusal.code not in (*database.DAMAGE, "campaign-too-new"):
                raise
            return backups.REPLACED
        if store.fingerprint(head) == fingerprint:
            return None
        return backups.OVERWRITTEN if head else backups.REPLACED

    def _connect(self) -> Store:
        self._copy = Store(database.connect(self._path, _PATIENCE_SECONDS), self._path)
        self._copy.connection.executescript("PRAGMA synchronous=OFF; BEGIN IMMEDIATE")
        return self._copy

    def _start(self, store: Store) -> None:
        self._path.parent.mkdir(exist_ok=True)
        with database.guarded(store.path):
            store.verify()
        write_bytes(self._path, store.connection.serialize())
        self._connect()

    def take_rows(self, store: Store) -> None:
        """All that it lacks, just before the campaign's own commit."""
        if self._copy:
            with self._attempt():
                _copy_rows(store, self._copy)

    def commit(self) -> None:
        if self._copy:
            with self._attempt():
                self._copy.connection.execute("COMMIT")

    def close(self) -> None:
        """Windows would not let an open file be set aside."""
        if self._copy:
            self._copy.connection.close()
            self._copy = None

    @contextmanager
    def _attempt(self) -> Iterator[None]:
        try:
            with database.guarded(self._path):
                yield
        except Refusal as refusal:
            self.fault = refusal
            self.close()


def _copy_rows(store: Store, copy: Store) -> None:
    source, target, head = store.connection, copy.connection, copy.head()
    entries = source.execute("SELECT * FROM entries WHERE id > ?", (head,)).fetchall()
    # The campaign may be a longer file that is still being copied in place.
    for number, (*_, crc, body) in enumerate(entries, head + 1):
        if not isinstance(body, bytes) or crc32(body) != crc:
            raise store.damaged(f"entry {number}")
    _insert(target, "entries", entries)
    if entries:
        _insert(target, "mentions", source.execute(_MENTIONS, (head,)).fetchall())
    stamps = "SELECT name, crc FROM snapshots"
    for name, _ in set(source.execute(stamps)) - set(target.execute(stamps)):
        _insert(
            target, "snapshots", source.execute("SELECT * FROM snapshots WHERE name = ?", (name,)).fetchall()
        )
    if proposals.version(store) != proposals.version(copy):
        (since,) = target.execute(_FIRST_OPEN_PROPOSAL).fetchone()
        target.execute("DELETE FROM proposals WHERE number >= ?", (since,))
        _insert(
            target,
            "proposals",
            source.execute("SELECT * FROM proposals WHERE number >= ?", (since,)).fetchall(),
        )
    if (tokens := store.tokens()) != (had := copy.tokens()):
        for character in tokens.keys() | had.keys():
            copy.set_token(character, tokens.get(character))


_FIRST_OPEN_PROPOSAL = """
SELECT coalesce(
    (SELECT min(number) FROM proposals WHERE fate = 'waiting'), (SELECT max(number) FROM proposals), 0
)
"""
# Hops from one character to the next, so that it takes no longer as the journal grows.
_MENTIONS = """
WITH RECURSIVE cast_(character) AS (
    SELECT min(character) FROM mentions
    UNION ALL
    SELECT (SELECT min(character) FROM mentions WHERE character > cast_.character)
    FROM cast_ WHERE character IS NOT NULL
)
SELECT mentions.* FROM cast_ CROSS JOIN mentions ON mentions.character = cast_.character AND entry > ?
"""


def _insert(connection: sqlite3.Connection, table: str, rows: list[tuple[object, ...]]) -> None:
    if rows:
        connection.executemany(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
