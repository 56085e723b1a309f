"""Opening a file that may be of an older format."""

import sqlite3
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

from balafre.base.refusal import Refusal
from balafre.campaign.storage import backups, database, schema
from balafre.campaign.storage.campaign_file import Connected
from balafre.campaign.storage.store import Store

# Brings a store from the format given to today's.
Upgrade = Callable[[Store, int], None]


def connect(path: Path, in_place: bool, upgrade: Upgrade) -> Connected:
    """An older file is backed up, then upgraded. One that must stay as it is, is read through a copy."""
    connection = database.connect(path)
    with ExitStack() as unless_kept:
        unless_kept.enter_context(closing(connection))
        if database.format_of(connection) != schema.FORMAT:
            store = Store(connection, path)
            if not in_place or backups.is_backup(path) or not _is_writable(store):
                return Connected(_upgraded_copy(store, upgrade), is_copy=True)
            with database.transaction(connection, "DEFERRED"):
                if (found := database.format_of(connection)) < schema.FORMAT:
                    store.whole_size()
                    backups.keep(store, f"{backups.UPGRADE}{found}")
            _upgrade_whole(store, upgrade)
        unless_kept.pop_all()
    return Connected(connection)


def _is_writable(store: Store) -> bool:
    """Only trying tells: it takes the right to write both the file and its folder."""
    try:
        with database.guarded(store.path):
            store.connection.execute("BEGIN IMMEDIATE")
            schema.stamp(store.connection)
    except Refusal as refusal:
        if refusal.code not in ("file-read-only", "file-forbidden"):
            raise
        return False
    finally:
        database.roll_back(store.connection)
    return True


def _upgrade_whole(store: Store, upgrade: Upgrade) -> None:
    """Another program may have got there first. Once the work is done, the commit is worth waiting for."""
    connection = store.connection
    with database.transaction(connection, "IMMEDIATE"):
        if (found := database.format_of(connection)) < schema.FORMAT:
            upgrade(store, found)
        connection.execute(f"PRAGMA busy_timeout={int(1000 * database.LOCK_SECONDS)}")
    connection.execute("PRAGMA busy_timeout=0")


def _upgraded_copy(store: Store, upgrade: Upgrade) -> sqlite3.Connection:
    with database.transaction(store.connection, "DEFERRED"):
        store.whole_size()
        store.verify()
        copy = Store(database.copy_in_memory(store.connection), store.path)
    _upgrade_whole(copy, upgrade)
    copy.connection.execute("PRAGMA query_only=ON")
    return copy.connection
