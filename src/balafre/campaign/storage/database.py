"""The SQLite file: its schema, opening it safely, and what its failures mean."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from balafre.base.files import os_refusal
from balafre.base.refusal import Refusal

APPLICATION_ID = int.from_bytes(b"Bala")
FORMAT = 1
LOCK_SECONDS = 10.0

# SQL that brings a file from the format of its key to the next one.
MIGRATIONS: dict[int, tuple[str, ...]] = {}

_SCHEMA = """
CREATE TABLE snapshots (name TEXT PRIMARY KEY, body BLOB NOT NULL, crc INTEGER NOT NULL);
CREATE TABLE entries (
    id INTEGER PRIMARY KEY, kind TEXT NOT NULL, target INTEGER, request TEXT,
    crc INTEGER NOT NULL, body BLOB NOT NULL
);
CREATE UNIQUE INDEX entries_by_request ON entries (request) WHERE request IS NOT NULL;
CREATE INDEX entries_by_target ON entries (target) WHERE target IS NOT NULL;
CREATE TABLE mentions (character INTEGER, entry INTEGER, PRIMARY KEY (character, entry)) WITHOUT ROWID;
CREATE TABLE invites (character INTEGER PRIMARY KEY, token TEXT NOT NULL);
CREATE TRIGGER entries_stay BEFORE DELETE ON entries BEGIN SELECT RAISE(ABORT, 'the journal only grows'); END;
CREATE TRIGGER entries_hold BEFORE UPDATE OF id ON entries BEGIN SELECT RAISE(ABORT, 'ids are for good'); END;
"""

_CAUSES = {
    sqlite3.SQLITE_BUSY: "file-locked",
    sqlite3.SQLITE_LOCKED: "file-locked",
    sqlite3.SQLITE_READONLY: "file-read-only",
    sqlite3.SQLITE_FULL: "disk-full",
    sqlite3.SQLITE_IOERR: "disk-failed",
    sqlite3.SQLITE_CANTOPEN: "file-forbidden",
    sqlite3.SQLITE_PERM: "file-forbidden",
}


@contextmanager
def guarded(path: Path) -> Iterator[None]:
    """Turn SQLite's and the system's failures into refusals."""
    try:
        yield
    except sqlite3.ProgrammingError:
        raise
    except (sqlite3.Error, UnicodeDecodeError) as error:
        cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "campaign-damaged")
        raise Refusal(cause, path=path, detail=str(error)) from None
    except OSError as error:
        raise os_refusal(error, path) from None


def _connect(target: str) -> sqlite3.Connection:
    return sqlite3.connect(
        target, uri=True, timeout=LOCK_SECONDS, isolation_level=None, check_same_thread=False
    )


def blank() -> sqlite3.Connection:
    """An empty campaign in memory."""
    connection = _connect(":memory:")
    connection.executescript(
        f"PRAGMA application_id={APPLICATION_ID}; PRAGMA user_version={FORMAT}; {_SCHEMA}"
    )
    return connection


def copy_to(connection: sqlite3.Connection, path: Path) -> None:
    """A consistent copy that appears whole or not at all, and never over another file."""
    if os.path.lexists(path):
        raise Refusal("file-exists", path=path)
    if os.path.lexists(leftover := f"{path}-journal"):
        # SQLite would roll another file's unfinished write back onto this one.
        raise Refusal("file-exists", path=leftover)
    draft = path.parent / f".{path.name}.{os.urandom(4).hex()}.tmp"
    with guarded(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(draft)) as copy:
                connection.backup(copy)
            try:
                os.link(draft, path)
            except FileExistsError:
                raise
            except OSError:
                # Memory sticks have no hard links.
                draft.rename(path)
        finally:
            draft.unlink(missing_ok=True)


def connect(path: Path) -> sqlite3.Connection:
    with guarded(path):
        if not path.exists():
            raise Refusal("campaign-missing", path=path)
        if not path.is_file():
            raise Refusal("file-is-folder" if path.is_dir() else "not-a-campaign", path=path)
        address = path.resolve().as_uri()
        _must_be_ours(path, address)
        connection = _connect(f"{address}?mode=rw")
        try:
            # The rollback journal, not WAL: GMs copy "the file", and a copy must hold every entry.
            connection.execute("PRAGMA synchronous=FULL")
            _upgrade(connection, path)
        except BaseException:
            connection.close()
            raise
    return connection


def _must_be_ours(path: Path, address: str) -> None:
    """Look without locking or recovering anything, so that someone else's database stays untouched."""
    with closing(_connect(f"{address}?immutable=1")) as probe:
        try:
            ours = probe.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
        except sqlite3.DatabaseError as error:
            # Anything else may be a write in progress, which the real connection will wait for.
            ours = error.sqlite_errorcode != sqlite3.SQLITE_NOTADB
    if not ours:
        raise Refusal("not-a-campaign", path=path)


def _upgrade(connection: sqlite3.Connection, path: Path) -> None:
    def version() -> int:
        return int(connection.execute("PRAGMA user_version").fetchone()[0])

    if (found := version()) > FORMAT:
        raise Refusal("campaign-too-new", path=path, version=found, known=FORMAT)
    if found == FORMAT:
        return
    if found not in MIGRATIONS:
        raise Refusal("not-a-campaign", path=path)
    from balafre.campaign.storage.backups import rotate

    rotate(connection, path, f"format-{found}")
    with transaction(connection, "IMMEDIATE"):
        for older in range(version(), FORMAT):
            for statement in MIGRATIONS[older]:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version={FORMAT}")


@contextmanager
def transaction(connection: sqlite3.Connection, mode: str) -> Iterator[None]:
    connection.execute(f"BEGIN {mode}")
    try:
        yield
        connection.execute("COMMIT")
    except BaseException:
        with suppress(sqlite3.Error):
            connection.execute("ROLLBACK")
        raise
