"""A write that was cut short. SQLite undoes it on whichever file then has the name, be it another one."""

import os
from contextlib import closing, suppress
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from balafre.base.files import write_bytes
from balafre.base.refusal import Refusal
from balafre.campaign.storage import backups, database
from balafre.campaign.storage.store import Store

# In SQLite's header: how many commits the file has had.
_COMMITS = slice(24, 28)
# Closing a file drops every lock that the process has on it, so no other thread may take one meanwhile.
_ALONE = Lock()


class _Sound(NamedTuple):
    checksums: list[int]
    commits: int


def settle(path: Path) -> list[Refusal]:
    """Before any look at a campaign. Returns word of what was set aside.

    The undoing is first tried on a copy. If it would cost anything, both files go among the backups; and
    if it shows that the write was not this file's, it is not undone.
    """
    if not os.path.lexists(leftover := database.leftover_of(path)):
        return []
    with _ALONE, database.guarded(path), suppress(FileNotFoundError):
        if database.awaits_rollback(path) and not backups.is_backup(path):
            undoing, image = leftover.read_bytes(), path.read_bytes()
            alone, undone = _tried(image), _tried(image, undoing)
            # Another program may have got there first.
            if database.awaits_rollback(path) and leftover.read_bytes() == undoing:
                return _settle(path, image, alone, undone)
    return []


def _settle(path: Path, image: bytes, alone: _Sound | None, undone: _Sound | None) -> list[Refusal]:
    leftover, told = database.leftover_of(path), []
    is_foreign = alone and (not undone or alone.commits - undone.commits not in (0, 1))
    if is_foreign or not undone or (alone and undone.checksums[: len(alone.checksums)] != alone.checksums):
        aside = backups.new_path(path, backups.INTERRUPTED if alone and not is_foreign else backups.REPLACED)
        write_bytes(aside, image)
        write_bytes(backups.journal_beside(aside), leftover.read_bytes())
        told.append(Refusal("foreign-write" if is_foreign else "was-interrupted", path=path, backup=aside))
    if is_foreign:
        leftover.unlink()
    else:
        # What stops it here stops the caller too, who then says why.
        with suppress(Refusal):
            database.connect(path).close()
    return told


def _tried(image: bytes, undoing: bytes | None = None) -> _Sound | None:
    """What the file holds, as it is or once the write is undone. `None` if it is then damaged."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as scratch:
        (path := Path(scratch) / "trial").write_bytes(image)
        if undoing:
            database.leftover_of(path).write_bytes(undoing)
        try:
            with database.guarded(path), closing(database.connect(path)) as connection:
                store = Store(connection, path)
                store.whole_size()
                store.verify()
                checksums = backups.checksums(store)
        except Refusal as refusal:
            if refusal.code not in (*database.DAMAGE, "campaign-too-new"):
                raise
            return None
        return _Sound(checksums, int.from_bytes(path.read_bytes()[_COMMITS]))
