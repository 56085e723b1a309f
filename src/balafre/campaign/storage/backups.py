"""Automatic backups, kept beside the campaign in `<file>.backups/`: when one is due, and which ones stay."""

import re
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Command, Encounter, Fight
from balafre.campaign.storage import database
from balafre.campaign.storage.store import TIME, Store

RECENT = 10
EVERY_SECONDS = 600
# The reason given to a campaign's own file, when another takes its place.
REPLACED = "replaced"
# What begins the reason of a copy made before an upgrade. The format that it has follows.
UPGRADE = "format-"
SUFFIX = ".backups"
_NAME = re.compile(r"(\d{4})-(\d\d)-(\d\d)_(\d\d)(\d\d)(\d\d)_(\d{6})_(.+)\.balafre")
# An evening that runs past midnight is still that day's.
_DAYBREAK = timedelta(hours=6)
_DRAFT_SECONDS = 3600
_GLANCE_SECONDS = 1


class Backup(NamedTuple):
    """`made` is in local time."""

    path: Path
    made: datetime
    reason: str

    @property
    def evening(self) -> date:
        return evening_of(self.made)

    @property
    def is_routine(self) -> bool:
        return self.reason != REPLACED and not self.reason.startswith(UPGRADE)


def evening_of(moment: datetime) -> date:
    return (moment.astimezone() - _DAYBREAK).date()


def folder_of(path: Path) -> Path:
    return path.with_name(path.name + SUFFIX)


def is_backup(path: Path) -> bool:
    return path.absolute().parent.suffix == SUFFIX


def of(path: Path) -> list[Backup]:
    """A campaign's backups, newest first. Other files in their folder are the GM's own."""
    found = []
    with suppress(OSError):
        for backup in sorted(folder_of(path).iterdir(), reverse=True):
            if named := _NAME.fullmatch(backup.name):
                with suppress(ValueError, OverflowError):
                    made = datetime.fromisoformat("{}-{}-{}T{}:{}:{}.{}Z".format(*named.groups()))
                    found.append(Backup(backup, made.astimezone(), named[8]))
    return found


def new_path(path: Path, reason: str) -> Path:
    """Names sort by age even after the clock is set back, or the newest would be thinned out."""
    now = datetime.now(UTC)
    made = max([now, *(newest.made + timedelta(microseconds=1) for newest in of(path)[:1])])
    return folder_of(path) / f"{made.astimezone(UTC):%Y-%m-%d_%H%M%S_%f}_{reason}.balafre"


def keep(store: Store, reason: str) -> Path | None:
    """Back the campaign up, unless a recent backup has it as it is. A damaged one is refused."""
    store.verify()
    held = (store.tip(), store.tokens())
    for backup in of(store.path)[:RECENT]:
        # A copy from before an upgrade stays for good, so no passing one will do in its place.
        if backup.reason == reason or not reason.startswith(UPGRADE):
            with suppress(Refusal), looking_into(backup.path) as copy:
                if (copy.tip(), copy.tokens()) == held:
                    copy.verify()
                    return None
    database.copy_to(store.connection, made := new_path(store.path, reason))
    thin_out(store.path)
    return made


def _saved_up_to(store: Store) -> int:
    """The last entry of the newest backup of this very history: another file may have had the name."""
    for backup in of(store.path)[:RECENT]:
        with suppress(Refusal), looking_into(backup.path) as copy:
            if store.fingerprint(head := copy.head()) == copy.fingerprint(head):
                return head
    return 0


class Schedule:
    """When a backup is due: what none holds is ten minutes old, or ends a fight after entry `examined`."""

    def __init__(self, examined: int = 0) -> None:
        self._examined = examined
        self._saved = 0
        self._fingerprint: int | None = None

    def due(self, store: Store) -> str | None:
        """The reason. Cheap enough to ask every second."""
        known = self._fingerprint is not None and store.fingerprint(self._saved) == self._fingerprint
        # Another program may have made one since.
        if not known or self._reason(store):
            self._saved = _saved_up_to(store)
            self._fingerprint = store.fingerprint(self._saved)
        if (reason := self._reason(store)) is None:
            self._examined = store.head()
        return reason

    def _reason(self, store: Store) -> str | None:
        if (unsaved := store.head() - self._saved) <= 0:
            return None
        since = max(self._saved, self._examined)
        candidates = (*store.latest("fight", 1, since), *store.latest("encounter", unsaved, since))
        if any(_ends_a_fight(entry.command) for entry in candidates):
            return "fight"
        long_ago = time.strftime(TIME, time.gmtime(time.time() - EVERY_SECONDS))
        return "play" if store.entry(self._saved + 1).time <= long_ago else None


def _ends_a_fight(command: Command) -> bool:
    """Starting one ends the one before."""
    if isinstance(command, Encounter):
        return command.action == "end" or (command.action == "start" and not command.join)
    return isinstance(command, Fight)


@contextmanager
def looking_into(path: Path) -> Iterator[Store]:
    """A campaign or a backup as it is, in whichever format, for a quick look."""
    connection = database.connect(path, _GLANCE_SECONDS)
    with closing(connection), database.guarded(path), database.transaction(connection, "DEFERRED"):
        store = Store(connection, path)
        store.whole_size()
        yield store


def thin_out(path: Path) -> None:
    """What stays: the recent ones, the last of each evening, those from before an upgrade, the replaced."""
    backups = of(path)
    routine = [each for each in backups if each.reason != REPLACED and not each.reason.startswith(UPGRADE)]
    replaced = [each for each in backups if each.reason == REPLACED]
    for kind in (routine, replaced):
        last_of_evening = {each.evening: each for each in reversed(kind)}.values()
        for old in kind[RECENT:]:
            if old not in last_of_evening:
                # One that is open elsewhere will go next time.
                with suppress(OSError):
                    old.path.unlink()
                    database.leftover_of(old.path).unlink(missing_ok=True)
    for draft in folder_of(path).glob(".*.tmp"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _DRAFT_SECONDS:
                draft.unlink()
