"""A campaign's backups, kept beside it in `<file>.backups/`: their names, making one, and which ones stay."""

import glob
import re
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from balafre.base.refusal import Refusal
from balafre.campaign.storage import database
from balafre.campaign.storage.store import Store

RECENT = 10
# The reason given to a campaign's own file, when Balafre puts another in its place.
REPLACED = "replaced"
# What the campaign lost to another file, and to the undoing of a write. Once the GM knows, it is `REPLACED`.
OVERWRITTEN, INTERRUPTED = SET_ASIDE = ("overwritten", "interrupted")
# What begins the reason of a copy made before an upgrade. The format that it has follows.
UPGRADE = "format-"
SUFFIX = ".backups"
_NAME = re.compile(r"(\d{4})-(\d\d)-(\d\d)_(\d\d)(\d\d)(\d\d)_(\d{6})_([^.]+)(?:\.(\d{1,9}))?\.balafre")
# An evening that runs past midnight is still that day's.
_DAYBREAK = timedelta(hours=6)
_DRAFT_SECONDS = 3600
_GLANCE_SECONDS = 1


class Backup(NamedTuple):
    """`made` is what the clock said, in local time. `setbacks` counts the times that it had been set back."""

    path: Path
    made: datetime
    reason: str
    setbacks: int = 0

    @property
    def is_routine(self) -> bool:
        """A copy of the campaign as it was being played, found sound when it was made."""
        return self.reason not in (REPLACED, *SET_ASIDE) and not self.reason.startswith(UPGRADE)


def evening_of(moment: datetime) -> date:
    return (moment.astimezone() - _DAYBREAK).date()


def folder_of(path: Path) -> Path:
    return path.with_name(path.name + SUFFIX)


def is_backup(path: Path) -> bool:
    return path.absolute().parent.suffix == SUFFIX or path.resolve().parent.suffix == SUFFIX


def of(path: Path) -> list[Backup]:
    """A campaign's backups, the last made first. Other files in their folder are the GM's own."""
    found = []
    with suppress(OSError):
        for backup in folder_of(path).iterdir():
            # A restore that was killed may have given the campaign's own file a second name there.
            if (named := _NAME.fullmatch(backup.name)) and not (named[8] == REPLACED and _is(backup, path)):
                with suppress(ValueError, OverflowError):
                    made = datetime.fromisoformat("{}-{}-{}T{}:{}:{}.{}Z".format(*named.groups()))
                    found.append(Backup(backup, made.astimezone(), named[8], int(named[9] or 0)))
    return sorted(found, key=lambda each: (each.setbacks, each.made), reverse=True)


def _is(path: Path, other: Path) -> bool:
    with suppress(OSError):
        return path.samefile(other)
    return False


def _named(folder: Path, made: datetime, reason: str, setbacks: int) -> Path:
    mark = f".{setbacks}" if setbacks else ""
    return folder / f"{made.astimezone(UTC):%Y-%m-%d_%H%M%S_%f}_{reason}{mark}.balafre"


def new_path(path: Path, reason: str) -> Path:
    """It has the clock's time, and still comes after all the others if that has been set back."""
    made, setbacks = datetime.fromtimestamp(time.time(), UTC), 0
    for last in of(path)[:1]:
        setbacks = last.setbacks + (made <= last.made)
    with database.guarded(folder := folder_of(path)):
        folder.mkdir(parents=True, exist_ok=True)
    return _named(folder, made, reason, setbacks)


def journal_beside(backup: Path) -> Path:
    """Where the unfinished write that was found with it is kept, under a name that SQLite ignores."""
    return backup.with_suffix(".journal")


def file_away(backup: Backup) -> None:
    """What was set aside needs no more telling."""
    filed = _named(backup.path.parent, backup.made, REPLACED, backup.setbacks)
    with database.guarded(backup.path), suppress(FileNotFoundError):
        backup.path.rename(filed)
        journal_beside(backup.path).rename(journal_beside(filed))


@contextmanager
def looking_into(path: Path) -> Iterator[Store]:
    """A campaign or a backup as it is, in whichever format, for a quick look."""
    connection = database.connect(path, _GLANCE_SECONDS, read_only=not is_backup(path))
    with closing(connection), database.guarded(path), database.transaction(connection, "DEFERRED"):
        store = Store(connection, path)
        store.whole_size()
        yield store


def checksums(store: Store) -> list[int]:
    """Those of all its entries. A file holds another's entries if its own list begins with theirs."""
    return [crc for (crc,) in store.connection.execute("SELECT crc FROM entries ORDER BY id")]


def holds(store: Store, theirs: list[int]) -> bool:
    """Whether it has every entry of which these are the checksums."""
    if theirs and store.fingerprint(len(theirs)) != theirs[-1]:
        return False
    return checksums(store)[: len(theirs)] == theirs


def keep(store: Store, reason: str) -> None:
    """Back the campaign up, unless a recent backup has it as it is. A damaged one is refused."""
    store.verify()
    held = (store.tip(), store.tokens())
    for backup in of(store.path)[:RECENT]:
        # A copy from before an upgrade stays for good, so no passing one will do in its place.
        if backup.reason == reason or not reason.startswith(UPGRADE):
            with suppress(Refusal), looking_into(backup.path) as copy:
                if (copy.tip(), copy.tokens()) == held and holds(copy, checksums(store)):
                    copy.verify()
                    return
    database.copy_to(store.connection, new_path(store.path, reason))
    thin_out(store.path)


def thin_out(path: Path) -> None:
    """A backup goes once it is old, and only if a sound one that stays holds all its entries."""
    backups = of(path)
    for needless in _held_by_others(_old(backups), backups):
        # One that is open elsewhere will go next time.
        with suppress(OSError):
            needless.unlink()
            for companion in (database.leftover_of(needless), journal_beside(needless)):
                companion.unlink(missing_ok=True)
    beside = path.parent.glob(f".*{glob.escape(path.name[:40])}*.tmp")
    for draft in (*folder_of(path).glob(".*.tmp"), *beside):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _DRAFT_SECONDS:
                draft.unlink()


def _old(backups: list[Backup]) -> list[Path]:
    """Neither recent nor the last of an evening, among the routine ones or among the replaced."""
    old = []
    routine = [each for each in backups if each.is_routine]
    for kind in (routine, [each for each in backups if each.reason == REPLACED]):
        last = {(each.setbacks, evening_of(each.made)): each for each in reversed(kind)}.values()
        old += [each.path for each in kind[RECENT:] if each not in last]
    return old


def _held_by_others(old: list[Path], backups: list[Backup]) -> list[Path]:
    """A damaged one is never among them: nothing tells what it holds."""
    held, tips = list[Path](), dict[Path, tuple[int, int | None]]()
    for path in old:
        with suppress(Refusal, OSError):
            if not path.stat().st_size:
                held.append(path)
                continue
            with looking_into(path) as store:
                tips[path] = store.tip()
    # An old one that nothing holds stays, and may itself hold shorter ones.
    staying = [each.path for each in backups if each.path not in old]
    for holder in (*staying, *sorted(tips, key=lambda path: -tips[path][0])):
        if holder not in held:
            tips.pop(holder, None)
            for path in _held_by(holder, tips) if tips else ():
                held.append(path)
                del tips[path]
    return held


def _held_by(holder: Path, tips: dict[Path, tuple[int, int | None]]) -> list[Path]:
    found = []
    with suppress(Refusal), looking_into(holder) as store:
        likely = [path for path, (head, crc) in tips.items() if store.fingerprint(head) == crc]
        if likely:
            store.verify()
        for path in likely:
            with suppress(Refusal), looking_into(path) as copy:
                if holds(store, checksums(copy)):
                    found.append(path)
    return found
