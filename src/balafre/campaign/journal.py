"""An open campaign, and the one path by which anything is written to it."""

import os
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from balafre.base import limits
from balafre.base.numbers import within
from balafre.base.refusal import Refusal
from balafre.campaign.commands import Answer, Command
from balafre.campaign.draft import find_in
from balafre.campaign.migrations import upgrades
from balafre.campaign.resolve import prepare, resolve
from balafre.campaign.state import Entry, State
from balafre.campaign.storage import backups, database
from balafre.campaign.storage.campaign_file import CampaignFile
from balafre.campaign.storage.schedule import Schedule
from balafre.campaign.storage.store import TIME, Store, storable
from balafre.rules.ruleset.model import Rules
from balafre.rules.terms import FIELDS

if TYPE_CHECKING:
    from balafre.campaign.history.corrections import PreparedCorrection

_MEMORY = Path(":memory:")

# Told how many entries a correction has resolved again, and out of how many.
Progress = Callable[[int, int], None]


class Expect(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What the sender saw: the last entry, the turn, the checks waiting. If it has changed, refuse.

    `checks` counts those that wait; `check` is the ticket of the one being answered.
    """

    last_entry: int | None = None
    turn: int | None = None
    checks: int | None = None
    check: str | None = None

    def require(self, store: Store, state: State, command: Command) -> None:
        if self.last_entry not in (None, state.head):
            raise Refusal("stale-entry")
        if self.turn not in (None, state.clock.turn):
            raise Refusal("stale-turn", turn=state.clock.turn)
        if isinstance(command, Answer) and (self.checks, self.check) != (None, None):
            from balafre.campaign.history.checks import ticket

            key = find_in(state, command.name)
            if self.checks not in (None, len(state.cast[key].checks)):
                raise Refusal("stale-check")
            if self.check is not None and self.check != str(ticket(store, state, key)):
                raise Refusal("stale-check")


class Played(NamedTuple):
    entry: Entry
    before: State
    after: State


def new_seed() -> int:
    """Small enough for a JavaScript number."""
    return int.from_bytes(os.urandom(6))


class Journal:
    """Safe to share between threads, and to open from several processes at once."""

    def __init__(self, file: CampaignFile) -> None:
        self.path = file.path
        self.file = file
        self._state: State | None = None
        self._fingerprint: int | None = None
        self._schedule = Schedule()
        # Whether anything was played through this object.
        self.has_played = False

    @classmethod
    def in_memory(cls, rules: Rules) -> "Journal":
        journal = cls(CampaignFile(_MEMORY, Store(database.blank(), _MEMORY)))
        with journal.writing() as store:
            store.save_snapshot("origin", State(rules))
            store.save_snapshot("recent", State(rules))
        return journal

    @classmethod
    def create(cls, path: Path, rules: Rules) -> "Journal":
        with closing(cls.in_memory(rules)) as draft:
            draft.copy_to(path)
        return cls.open(path)

    @classmethod
    def open(cls, path: Path, *, upgrade: bool = True) -> "Journal":
        """Without `upgrade`, a file of an older format is left as it is, and can only be read."""
        journal = cls(CampaignFile(path, partial(upgrades.connect, in_place=upgrade)))
        try:
            with journal.reading() as store:
                journal._schedule = Schedule(store.head())
                return journal
        except BaseException:
            journal.close()
            raise

    def close(self) -> None:
        self.file.close()

    def stop_waiting(self) -> None:
        """Refuse whatever is waiting for another program's lock, or would have to."""
        self.file.stop_waiting()

    def reading(self) -> AbstractContextManager[Store]:
        """Everything read inside comes from one moment."""
        return self.file.transaction("DEFERRED")

    def writing(self) -> AbstractContextManager[Store]:
        """Everything played inside is kept, or none of it. A deferred lock would fail under contention."""
        return self.file.transaction("IMMEDIATE")

    @property
    def state(self) -> State:
        """As the file now has it. What was cached is dropped if it was rolled back or restored over."""
        with self.reading() as store:
            return self.state_in(store)

    def state_in(self, store: Store) -> State:
        """`state`, read through a store of the caller's, inside `reading()`."""
        known = self._state
        holds = known is not None and store.fingerprint(known.head) == self._fingerprint
        return self._remember(store, store.present(known if holds else None))

    def _remember(self, store: Store, state: State) -> State:
        if state is not self._state:
            self._state, self._fingerprint = state, store.fingerprint(state.head)
        return state

    def state_at(self, entry: int) -> State:
        """The table as it stood just after that entry; 0 is before any."""
        with self.reading() as store:
            state = self.state
            if entry:
                store.entry(entry)
            if entry < state.head - entry:
                return store.advance(store.snapshot("origin"), entry)
            for later in store.entries(entry + 1, newest_first=True):
                state = state.changed(later.before)
            return replace(state, head=entry, cursor=store.cursor_before(entry + 1))

    def as_played(self, entry: int) -> Played:
        with self.reading() as store:
            return Played(store.entry(entry), self.state_at(entry - 1), self.state_at(entry))

    def preview(self, command: Command, seed: int | None = None, progress: Progress | None = None) -> Played:
        """What `play` would do with the same seed."""
        played = self._resolve(command, seed, self.prepare(command, progress))
        storable(played.entry)
        return played

    def prepare(self, command: Command, progress: Progress | None) -> "PreparedCorrection | None":
        """The long part of a correction, which needs no lock."""
        return prepare(self.reading, lambda: self.state, command, progress)

    def _resolve(self, command: Command, seed: int | None, prepared: "PreparedCorrection | None") -> Played:
        within(FIELDS["seed"], seed or 0, -limits.SEED, limits.SEED)
        with self.reading() as store:
            state = self.state
            entry = resolve(store, state, command, new_seed() if seed is None else seed, prepared)
            return Played(entry, state, state.after(entry))

    def play(
        self,
        command: Command,
        seed: int | None = None,
        request: str | None = None,
        expect: Expect | None = None,
        progress: Progress | None = None,
        prepared: "PreparedCorrection | None" = None,
    ) -> Played:
        """The entry keeps the id of its `request`. A correction is prepared first, unless it comes so."""
        prepared = prepared or self.prepare(command, progress)
        with self.writing() as store:
            if expect:
                expect.require(store, self.state, command)
            entry, before, after = self._resolve(command, seed, prepared)
            entry = replace(entry, time=time.strftime(TIME, time.gmtime()))
            store.append(entry, after, request)
            self.has_played = True
            return Played(entry, before, self._remember(store, after))

    def backup_due(self) -> str | None:
        """Why an automatic backup should be made now, if one should."""
        with self.reading() as store:
            return self._schedule.due(store)

    def back_up(self, reason: str | None = None) -> None:
        """With no reason, only if one is due. Never of a campaign that is empty, in memory, or a backup."""
        if self.path != _MEMORY and not backups.is_backup(self.path):
            with self.reading() as store:
                if store.head() and (reason := reason or self.backup_due()):
                    backups.keep(store, reason)

    def in_memory_copy(self) -> "Journal":
        """A damaged campaign is refused rather than copied."""
        with self.reading() as store:
            store.verify()
            return Journal(CampaignFile(_MEMORY, Store(database.copy_in_memory(store.connection), _MEMORY)))

    def copy_to(self, path: Path) -> None:
        """Safe while others write. A damaged campaign is refused rather than copied."""
        with self.reading() as store:
            store.verify()
            database.copy_to(store.connection, path)
