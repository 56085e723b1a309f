"""The SQLite file: connecting to it, copying it, and what its failures mean."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath

from balafre.base.files import draft_of, hard_link, os_refusal
from balafre.base.refusal import Refusal
from balafre.campaign.storage import schema

APPLICATION_ID = int.from_bytes(b"Bala")
LOCK_SECONDS = 10.0

# The rollback journal, not WAL: GMs copy "the file", and a copy must hold every entry. With that journal, a
# commit outlives a power cut only with EXTRA, and on macOS `fullfsync`. A spill would lock readers out.
_SETTINGS = "PRAGMA synchronous=EXTRA; PRAGMA fullfsync=ON; PRAGMA cache_spill=OFF;"

_CAUSES = {
    sqlite3.SQLITE_BUSY: "file-locked",
    sqlite3.SQLITE_LOCKED: "file-locked",
    sqlite3.SQLITE_READONLY: "file-read-only",
    sqlite3.SQLITE_FULL: "disk-full",
    sqlite3.SQLITE_IOERR: "disk-failed",
    sqlite3.SQLITE_CANTOPEN: "file-forbidden",
    sqlite3.SQLITE_PERM: "file-forbidden",
}
# The refusals that mean that the campaign's file is no longer what it was.
DAMAGE = frozenset({"campaign-damaged", "not-a-campaign", "campaign-missing", "file-missing"})
# Every refusal that comes from the file rather than from what was asked. Each names its path.
FAULTS = DAMAGE | {*_CAUSES.values(), "campaign-too-new", "file-is-folder", "file-exists", "file-failed"}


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


def _connect(target: str, patience: float = 0) -> sqlite3.Connection:
    """By default it never waits for a lock: `CampaignFile` does, in a way that can be interrupted."""
    return sqlite3.connect(target, uri=True, timeout=patience, isolation_level=None, check_same_thread=False)


def address(path: PurePath) -> str:
    """SQLite refuses a URI with a host, so the server of a network share goes in the path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def blank() -> sqlite3.Connection:
    """An empty campaign in memory."""
    connection = _connect(":memory:")
    connection.execute(f"PRAGMA application_id={APPLICATION_ID}")
    schema.create(connection)
    return connection


def format_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def copy_in_memory(connection: sqlite3.Connection) -> sqlite3.Connection:
    connection.backup(copy := _connect(":memory:"))
    return copy


def from_bytes(image: bytes) -> sqlite3.Connection:
    (connection := _connect(":memory:")).deserialize(image)
    return connection


def leftover_of(path: Path) -> Path:
    """What SQLite keeps beside a file during a write, and needs in order to undo one that was cut short."""
    return path.with_name(f"{path.name}-journal")


def must_be_free(path: Path) -> None:
    # SQLite would roll another file's unfinished write back onto the new one.
    for taken in (path, leftover_of(path)):
        if os.path.lexists(taken):
            raise Refusal("file-exists", path=taken)


def copy_to(connection: sqlite3.Connection, path: Path) -> None:
    """A consistent copy that appears whole or not at all, and never over another file."""
    must_be_free(path)
    draft = draft_of(path)
    with guarded(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
    with guarded(path):
        try:
            with closing(sqlite3.connect(draft)) as copy:
                # A draft that is cut short is never used, so it needs no journal.
                copy.executescript("PRAGMA journal_mode=OFF; PRAGMA fullfsync=ON;")
                connection.backup(copy)
            if not hard_link(draft, path):
                draft.rename(path)
        finally:
            draft.unlink(missing_ok=True)


def connect(path: Path, patience: float = 0, *, read_only: bool = False) -> sqlite3.Connection:
    """To a campaign of this format or an older one. It waits `patience` seconds for a lock.

    Unless `read_only`, SQLite at once undoes a write that was cut short: see `unfinished_write`.
    """
    with guarded(path):
        if not path.exists():
            raise Refusal("campaign-missing", path=path)
        if not path.is_file():
            raise Refusal("file-is-folder" if path.is_dir() else "not-a-campaign", path=path)
        uri = address(path.resolve())
        _must_be_ours(path, uri)
        connection = _connect(f"{uri}?mode={'ro' if read_only else 'rw'}", patience)
        try:
            connection.executescript(_SETTINGS)
            if (found := format_of(connection)) > schema.FORMAT:
                raise Refusal("campaign-too-new", path=path, version=found, known=schema.FORMAT)
            if found < 1:
                raise Refusal("not-a-campaign", path=path)
        except BaseException:
            connection.close()
            raise
    return connection


def awaits_rollback(path: Path) -> bool:
    """Whether the leftover is that of a write that was cut short, rather than of one under way."""
    try:
        with closing(_connect(f"{address(path.resolve())}?mode=ro")) as probe:
            format_of(probe)
    except sqlite3.Error as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_READONLY_ROLLBACK
    return False


def _must_be_ours(path: Path, uri: str) -> None:
    """Look without locking or recovering anything, so that someone else's database stays untouched."""
    with closing(_connect(f"{uri}?immutable=1")) as probe:
        try:
            ours = probe.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
        except sqlite3.DatabaseError as error:
            # Anything else may be a write in progress, which the real connection will wait for.
            ours = error.sqlite_errorcode != sqlite3.SQLITE_NOTADB
    if not ours:
        raise Refusal("not-a-campaign", path=path)


@contextmanager
def transaction(connection: sqlite3.Connection, mode: str) -> Iterator[None]:
    connection.execute(f"BEGIN {mode}")
    try:
        yield
        commit(connection)
    except BaseException:
        roll_back(connection)
        raise


@contextmanager
def locked(lock: Path) -> Iterator[None]:
    """One program at a time. SQLite's lock dies with its holder, and works wherever Balafre runs."""
    with closing(sqlite3.connect(lock, timeout=LOCK_SECONDS)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        yield


def commit(connection: sqlite3.Connection) -> bool:
    """False if the disk failed at the very last step, by when the write can no longer be undone."""
    try:
        connection.execute("COMMIT")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_IOERR_DIR_FSYNC:
            raise
        return False
    return True


def roll_back(connection: sqlite3.Connection) -> None:
    """After some failures, SQLite has done so already."""
    with suppress(sqlite3.Error):
        connection.execute("ROLLBACK")
