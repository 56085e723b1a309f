"""An open campaign, and the one path by which anything is written to it."""

import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from threading import RLock
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from balafre.base import limits
from balafre.base.numbers import within
from balafre.base.refusal import Refusal
from balafre.campaign.commands import Answer, Command
from balafre.campaign.draft import find
from balafre.campaign.resolve import resolve
from balafre.campaign.state import Entry, State
from balafre.campaign.storage import database
from balafre.campaign.storage.store import Store
from balafre.rules.ruleset.model import Rules
from balafre.rules.terms import FIELDS

# Larger files are read whole only when the table opens or a copy is made: a command must stay quick.
_VERIFIED_BYTES = 1_000_000
_MEMORY = Path(":memory:")


class Expect(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What the sender saw: the last entry, the turn, the checks waiting. If it has changed, refuse."""

    last_entry: int | None = None
    turn: int | None = None
    checks: int | None = None


class Played(NamedTuple):
    entry: Entry
    before: State
    after: State


def new_seed() -> int:
    """Small enough for a JavaScript number."""
    return int.from_bytes(os.urandom(6))


class Journal:
    """Safe to share between threads, and to open from several processes at once."""

    def __init__(self, store: Store) -> None:
        self.path = store.path
        self._store = store
        self._lock = RLock()
        self._state: State | None = None
        self._fingerprint: int | None = None
        self._inode: int | None = None

    @classmethod
    def in_memory(cls, rules: Rules) -> "Journal":
        store, state = Store(database.blank(), _MEMORY), State(rules)
        with database.transaction(store.connection, "IMMEDIATE"):
            store.save_snapshot("origin", state)
            store.save_snapshot("recent", state)
        return cls(store)

    @classmethod
    def create(cls, path: Path, rules: Rules) -> "Journal":
        with closing(cls.in_memory(rules)) as draft:
            draft.copy_to(path)
        return cls.open(path)

    @classmethod
    def open(cls, path: Path) -> "Journal":
        journal = cls(Store(database.connect(path), path))
        try:
            journal._inspect()
        except BaseException:
            journal.close()
            raise
        return journal

    def _inspect(self) -> None:
        with self.reading() as store:
            pages = store.connection.execute("SELECT * FROM pragma_page_count, pragma_page_size").fetchone()
            found = self.path.stat()
            if found.st_size < pages[0] * pages[1]:
                raise store.damaged("truncated")
            if found.st_size <= _VERIFIED_BYTES:
                store.verify()
            self._inode = found.st_ino

    def close(self) -> None:
        with self._lock:
            self._store.connection.close()

    @contextmanager
    def _transaction(self, mode: str) -> Iterator[Store]:
        with self._lock:
            if self._store.connection.in_transaction:
                yield self._store
                return
            with database.guarded(self.path):
                self._follow_the_path()
                with database.transaction(self._store.connection, mode):
                    yield self._store

    def _follow_the_path(self) -> None:
        """A file put back from a backup is another file: writing on to the old one would lose entries."""
        if self._inode is not None and (inode := self.path.stat().st_ino) != self._inode:
            stale, self._store = self._store, Store(database.connect(self.path), self.path)
            stale.connection.close()
            self._inode = inode

    def reading(self) -> AbstractContextManager[Store]:
        """Everything read inside comes from one moment."""
        return self._transaction("DEFERRED")

    def writing(self) -> AbstractContextManager[Store]:
        """Everything played inside is kept, or none of it. A deferred lock would fail under contention."""
        return self._transaction("IMMEDIATE")

    @property
    def state(self) -> State:
        """As the file now has it. What was cached is dropped if it was rolled back or restored over."""
        with self.reading() as store:
            known = self._state
            if known is None or store.fingerprint(known.head) != self._fingerprint:
                known = store.snapshot("recent")
                if known.head > store.head():
                    raise store.damaged(f"entry {known.head}")
            return self._remember(store.advance(known))

    def _remember(self, state: State) -> State:
        if state is not self._state:
            self._state, self._fingerprint = state, self._store.fingerprint(state.head)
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

    def preview(self, command: Command, seed: int | None = None) -> Played:
        """What `play` would do with the same seed."""
        within(FIELDS["seed"], seed or 0, -limits.SEED, limits.SEED)
        with self.reading() as store:
            state = self.state
            entry = resolve(store, state, command, new_seed() if seed is None else seed)
            return Played(entry, state, state.after(entry))

    def play(
        self,
        command: Command,
        seed: int | None = None,
        request: str | None = None,
        expect: Expect | None = None,
    ) -> Played:
        """A `request` id seen before returns its entry and writes nothing."""
        with self.writing() as store:
            if request and (entry := store.requested(request)):
                return Played(entry, self.state_at(entry.id - 1), self.state_at(entry.id))
            if expect:
                _check(expect, self.state, command)
            entry, before, after = self.preview(command, seed)
            entry = replace(entry, time=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()))
            store.append(entry, after, request)
            return Played(entry, before, self._remember(after))

    def copy_to(self, path: Path) -> None:
        """Safe while others write. A damaged campaign is refused rather than copied."""
        with self.reading() as store:
            store.verify()
            database.copy_to(store.connection, path)


def _check(expect: Expect, state: State, command: Command) -> None:
    if expect.last_entry not in (None, state.head):
        raise Refusal("stale-entry")
    if expect.turn not in (None, state.clock.turn):
        raise Refusal("stale-turn", turn=state.clock.turn)
    if expect.checks is not None and isinstance(command, Answer):
        waiting = state.cast[find(state.cast, command.name)].checks
        if len(waiting) != expect.checks:
            raise Refusal("stale-check")
