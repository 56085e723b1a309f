"""Moving a campaign with what belongs to it, and putting another in its place. Nothing is overwritten."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from balafre.base.refusal import Refusal
from balafre.campaign.storage import backups, database


@contextmanager
def _moved(places: dict[Path, Path]) -> Iterator[None]:
    """Those that exist are all moved, and moved back if anything fails, the block included."""
    present = {source: target for source, target in places.items() if os.path.lexists(source)}
    for source, target in places.items():
        # Where case is ignored, a name that changes only its case is still the same file.
        if os.path.lexists(target) and not (source.exists() and target.exists() and source.samefile(target)):
            raise Refusal("file-exists", path=target)
    with ExitStack() as back:
        for source, target in present.items():
            with database.guarded(source):
                target.parent.mkdir(exist_ok=True)
                source.rename(target)
            back.callback(_move_back, target, source)
        yield
        back.pop_all()


def _move_back(moved: Path, origin: Path) -> None:
    with database.guarded(moved):
        if not os.path.lexists(origin):
            moved.rename(origin)


def move(path: Path, to: Path) -> None:
    """With its unfinished write, if any, and its backups."""
    parts = (database.leftover_of, backups.folder_of)
    with _moved({path: to} | {part(path): part(to) for part in parts}):
        pass


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """The block writes a campaign at `path`. What was there is now among its backups, at the path given."""
    aside = backups.new_path(path, backups.REPLACED)
    with _moved({path: aside, database.leftover_of(path): database.leftover_of(aside)}):
        yield aside
    backups.thin_out(path)
