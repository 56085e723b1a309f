"""When an automatic backup is due."""

import time
from contextlib import suppress

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Command, Encounter, Fight
from balafre.campaign.storage import backups
from balafre.campaign.storage.store import TIME, Store

EVERY_SECONDS = 600


class Schedule:
    """One is due when what none holds is ten minutes old, or ends a fight after entry `examined`."""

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
        # An entry from the future would never grow old: the clock has been set back since.
        earliest, latest = (_time_in(seconds) for seconds in (-EVERY_SECONDS, EVERY_SECONDS))
        return None if earliest < store.entry(self._saved + 1).time < latest else "play"


def _time_in(seconds: int) -> str:
    return time.strftime(TIME, time.gmtime(time.time() + seconds))


def _saved_up_to(store: Store) -> int:
    """How far a recent backup of this very history goes: another file may have had the name."""
    saved, head = 0, store.head()
    for backup in backups.of(store.path)[: backups.RECENT]:
        with suppress(Refusal), backups.looking_into(backup.path) as copy:
            if store.fingerprint(shared := min(head, copy.head())) == copy.fingerprint(shared):
                saved = max(saved, shared)
        if saved and backup.is_routine:
            break
    return saved


def _ends_a_fight(command: Command) -> bool:
    """Starting one ends the one before."""
    if isinstance(command, Encounter):
        return command.action == "end" or (command.action == "start" and not command.join)
    return isinstance(command, Fight)
