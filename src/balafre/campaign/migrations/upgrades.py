"""Bringing a campaign from an older format to today's: the same steps for its file and for its export."""

import sqlite3
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

from balafre.base.refusal import Refusal
from balafre.campaign.storage import backups, database, schema
from balafre.campaign.storage.campaign_file import Connected
from balafre.campaign.storage.store import Store


def _to_format_2(store: Store) -> None:
    """Its other new keys have defaults. These two are worked out from the journal."""
    from balafre.campaign.migrations.departures import record_departures
    from balafre.campaign.migrations.format_1_corrections import retell

    record_departures(store)
    retell(store)


def _to_format_3(store: Store) -> None:
    schema.add_tables_of_format_3(store.connection)


# What brings a campaign from the format of its key to the next one. No step may change a state.
STEPS: dict[int, Callable[[Store], None]] = {1: _to_format_2, 2: _to_format_3}


def upgrade(store: Store, found: int) -> None:
    """Inside a transaction, which makes it all or nothing."""
    for older in range(found, database.FORMAT):
        STEPS[older](store)
    store.connection.execute(f"PRAGMA user_version={database.FORMAT}")


def connect(path: Path, in_place: bool) -> Connected:
    """An older file is backed up, then upgraded. One that must stay as it is, is read through a copy."""
    connection = database.connect(path)
    with ExitStack() as unless_kept:
        unless_kept.enter_context(closing(connection))
        if database.format_of(connection) != database.FORMAT:
            store = Store(connection, path)
            if not in_place or backups.is_backup(path) or not _is_writable(store):
                return Connected(_upgraded_copy(store), is_copy=True)
            with database.transaction(connection, "DEFERRED"):
                if (found := database.format_of(connection)) < database.FORMAT:
                    store.whole_size()
                    backups.keep(store, f"{backups.UPGRADE}{found}")
            _upgrade_whole(store)
        unless_kept.pop_all()
    return Connected(connection)


def _is_writable(store: Store) -> bool:
    """Only trying tells: it takes the right to write both the file and its folder."""
    try:
        with database.guarded(store.path):
            store.connection.execute("BEGIN IMMEDIATE")
            store.connection.execute(f"PRAGMA user_version={database.FORMAT}")
    except Refusal as refusal:
        if refusal.code not in ("file-read-only", "file-forbidden"):
            raise
        return False
    finally:
        database.roll_back(store.connection)
    return True


def _upgrade_whole(store: Store) -> None:
    """Another program may have got there first. Once the work is done, the commit is worth waiting for."""
    connection = store.connection
    with database.transaction(connection, "IMMEDIATE"):
        if (found := database.format_of(connection)) < database.FORMAT:
            upgrade(store, found)
        connection.execute(f"PRAGMA busy_timeout={int(1000 * database.LOCK_SECONDS)}")
    connection.execute("PRAGMA busy_timeout=0")


def _upgraded_copy(store: Store) -> sqlite3.Connection:
    with database.transaction(store.connection, "DEFERRED"):
        store.whole_size()
        store.verify()
        copy = Store(database.copy_in_memory(store.connection), store.path)
    _upgrade_whole(copy)
    copy.connection.execute("PRAGMA query_only=ON")
    return copy.connection
