"""Moving a campaign with its backups, and putting another in its place. A kill at any step loses nothing."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from balafre.base.files import draft_of, hard_link, write_bytes
from balafre.base.refusal import Refusal
from balafre.campaign.storage import backups, database, live_copy, unfinished_write


def move(path: Path, to: Path) -> None:
    """Nothing is overwritten. Once the file itself has moved, `finish_move` can do the rest."""
    unfinished_write.settle(path)
    for source, target in ((path, to), *_belongings(path, to)):
        # Where case is ignored, a name that changes only its case is still the same file.
        if os.path.lexists(target) and not (source.exists() and target.exists() and source.samefile(target)):
            raise Refusal("file-exists", path=target)
    with database.guarded(path):
        to.parent.mkdir(exist_ok=True)
        if has_file := os.path.lexists(path):
            path.rename(to)
        try:
            finish_move(path, to)
        except OSError:
            if has_file:
                to.rename(path)
            raise


def _belongings(path: Path, to: Path) -> list[tuple[Path, Path]]:
    return [(part(path), part(to)) for part in (backups.folder_of, database.leftover_of)]


def finish_move(path: Path, to: Path) -> None:
    """It can be repeated, even after the campaign has had backups under its new name."""
    for source, target in _belongings(path, to):
        with suppress(FileNotFoundError):
            if not target.is_dir() or source.samefile(target):
                source.rename(target)
                continue
            for backup in source.iterdir():
                taken = os.path.lexists(target / backup.name)
                backup.rename(backups.new_path(to, "play") if taken else target / backup.name)
            source.rmdir()


def replace(path: Path, write: Callable[[Path], None]) -> Path:
    """Put at `path`, in one step, the campaign that `write` makes. Returns where the old one now is."""
    unfinished_write.settle(path)
    aside = backups.new_path(path, backups.REPLACED)
    draft = draft_of(path)
    with database.guarded(path):
        try:
            write(draft)
            # A second name, unlike a copy, also keeps what another program is writing at this instant.
            if path.exists() and not hard_link(path.resolve(), aside):
                write_bytes(aside, path.read_bytes())
            with suppress(FileNotFoundError):
                database.leftover_of(path).rename(backups.journal_beside(aside))
            try:
                draft.replace(path)
            except OSError:
                aside.unlink(missing_ok=True)
                raise
        finally:
            draft.unlink(missing_ok=True)
    live_copy.retire(path, aside)
    backups.thin_out(path)
    return aside
