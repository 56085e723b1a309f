"""Automatic backups, kept beside the campaign in `<file>.backups/`."""

import sqlite3
from datetime import UTC, datetime
from pathlib import Path

from balafre.campaign import database

KEPT = 10


def folder_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.backups")


def rotate(connection: sqlite3.Connection, path: Path, reason: str) -> Path:
    """Add a backup and drop the oldest ones made for the same reason. Names sort by age."""
    folder = folder_of(path)
    backup = folder / f"{datetime.now(UTC):%Y-%m-%d_%H%M%S_%f}_{reason}.balafre"
    database.copy_to(connection, backup)
    with database.guarded(folder):
        for old in sorted(folder.glob(f"*_{reason}.balafre"))[:-KEPT]:
            old.unlink()
    return backup
