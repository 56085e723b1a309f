"""All that keeps a campaign safe while it is on a table, and what the GM is told of it."""

import time
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import takewhile
from pathlib import Path

from balafre.base.refusal import Refusal
from balafre.campaign.journal import Journal
from balafre.campaign.storage import backups, live_copy
from balafre.campaign.storage.store import Store

RETRY_SECONDS = 30


class Safekeeping:
    """`writer` is the table's. Everything here uses other connections, so that screens read on meanwhile."""

    def __init__(self, writer: Journal) -> None:
        # Why the last backup failed, until one succeeds; and what was set aside, until the GM has chosen.
        self.notices: list[Refusal] = []
        self._path, self._warnings = writer.path, writer.file.warnings
        self._fault: Refusal | None = None
        self._retry_at = 0.0
        self._journal = Journal.open(self._path)
        self._journal.stop_waiting()
        self._back_up("table", retire=True)
        writer.file.live_copy.is_wanted = self._journal.file.live_copy.is_wanted = live_copy.IS_NEEDED
        self.check()

    def check(self) -> bool:
        """To be called every second. Returns whether the notices have changed."""
        known = self.notices
        # A file that cannot be read is reported by every screen already.
        with suppress(Refusal):
            self._back_up_if_due()
            if live_copy.IS_NEEDED:
                self._keep_live_copy_up()
            with self._journal.reading() as store:
                self.notices = [*self._faults(), *_set_aside(store)]
        return self.notices != known

    def _faults(self) -> list[Refusal]:
        failed_syncs = [each for each in self._warnings if each.code == "sync-failed"]
        return ([self._fault] if self._fault else []) + failed_syncs[:1]

    def _back_up_if_due(self) -> None:
        if self._fault:
            if time.monotonic() >= self._retry_at:
                self._back_up("play", retire=True)
        elif reason := self._journal.backup_due():
            self._warnings.clear()
            self._back_up(reason)

    def _keep_live_copy_up(self) -> None:
        """Any write does so, even one of nothing. It is also what notices that the file was replaced."""
        with self._journal.reading() as store:
            if live_copy.is_current(store):
                return
        with suppress(Refusal), self._journal.writing():
            pass
        fault = self._journal.file.live_copy.fault
        if fault and not self._fault and fault.code != "file-locked" and fault.values["path"] != self._path:
            self._fail(fault)

    def _back_up(self, reason: str, retire: bool = False) -> None:
        """With `retire`, the live copy makes way for a fresh one, if any."""
        self._fault = None
        try:
            with closing(Journal.open(self._path)) as journal:
                journal.back_up(reason)
            if retire:
                live_copy.retire(self._path, self._path)
        except Refusal as refusal:
            self._fail(refusal)

    def _fail(self, cause: Refusal) -> None:
        self._fault, self._retry_at = Refusal("no-backup", cause=cause), time.monotonic() + RETRY_SECONDS

    def close(self, back_up: bool) -> list[Refusal]:
        """Returns why the last backup failed, if it did. Without that backup, the live copy stays."""
        self._journal.close()
        if not back_up:
            return []
        self._back_up("close", retire=True)
        return [self._fault] if self._fault else []


def _set_aside(store: Store) -> Iterator[Refusal]:
    """Word of each backup whose entries the campaign has lost, and has not had back since."""
    for backup in backups.of(store.path):
        if backup.reason in backups.SET_ASIDE:
            with suppress(Refusal):
                if lost := _lacking(store, backup.path):
                    values = {"last": lost[-1], "count": len(lost), "backup": backup.path.name}
                    yield Refusal(f"recovery.set-aside.{backup.reason}", **values)
                else:
                    backups.file_away(backup)


def _lacking(store: Store, backup: Path) -> range:
    """The numbers of its entries that the campaign does not have."""
    with backups.looking_into(backup) as copy:
        last = copy.head()
        differing = takewhile(
            lambda each: store.fingerprint(each) != copy.fingerprint(each), range(last, 0, -1)
        )
        return range(min(differing, default=last + 1), last + 1)
