"""Automatic backups, kept beside the campaign in `<file>.backups/`."""

import sqlite3
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from balafre.campaign.storage import database

KEPT = 10
_STAMP = "%Y-%m-%d_%H%M%S_%f"


def folder_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.backups")


def of(path: Path) -> dict[Path, datetime]:
    """A campaign's backups with their local times, newest first."""
    found = {}
    for backup in sorted(folder_of(path).glob("*.balafre"), reverse=True):
        with suppress(ValueError):
            made = datetime.strptime(backup.stem.rpartition("_")[0], _STAMP)
            found[backup] = made.replace(tzinfo=UTC).astimezone()
    return found


def rotate(connection: sqlite3.Connection, path: Path, reason: str) -> Path:
    """Add a backup and drop the oldest ones made for the same reason. Names sort by age."""
    folder = folder_of(path)
    backup = folder / f"{datetime.now(UTC):{_STAMP}}_{reason}.balafre"
    database.copy_to(connection, backup)
    with database.guarded(folder):
        for old in sorted(folder.glob(f"*_{reason}.balafre"))[:-KEPT]:
            old.unlink()
    return backup
