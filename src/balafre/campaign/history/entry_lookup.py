"""Looking up one entry in the corrected past."""

from collections.abc import Iterator, Mapping
from heapq import merge
from itertools import groupby

import msgspec
from msgspec import Raw, Struct

from balafre.campaign.command_table import RETELLING, row_of
from balafre.campaign.history.corrected_entry import Retelling, as_told, decode
from balafre.campaign.state import Entry
from balafre.campaign.storage.store import Store
from balafre.rules.ruleset.model import Rules

_MOST_DECODED = 500


class _Cast(Struct):
    cast: dict[int, Raw] = {}


class _After(Struct):
    after: _Cast = msgspec.field(default_factory=_Cast)


class _Touched(Struct):
    """Just enough of a retelling to see whom it changes."""

    entry: _After


class EntryLookup:
    """What later entries have made of the earlier ones, read from the newest back as far as is asked.

    It holds until the next undo, redo, correction or change of rules. `retold` is that of a correction which
    follows `head`, and need not have been saved.
    """

    def __init__(self, head: int, retold: Mapping[int, Raw] | None = None) -> None:
        self._read_after = head
        self._retold = dict(retold or {})
        self._decoded: dict[int, Retelling] = {}
        self._about: dict[int, list[int]] | None = None
        # Newest first: the rules that an entry replaced, as played and in the corrected past.
        self._replaced: list[tuple[int, Rules]] = []
        self._replaced_as_told: list[tuple[int, Rules]] = []

    def _read_back_to(self, store: Store, number: int) -> None:
        if number > self._read_after:
            return
        for later in store.bearing_on(sorted(RETELLING), number, self._read_after):
            entry = store.entry(later)
            if entry.before.rules:
                self._replaced.append((later, entry.before.rules))
            if row_of(entry).reversal or store.marks(later).undone:
                continue
            for key, raw in entry.retold.items():
                self._retold.setdefault(key, raw)
            if not entry.target and (rules := as_told(entry, self._retold.get(later)).entry.before.rules):
                self._replaced_as_told.append((later, rules))
        self._read_after = number - 1

    def retelling(self, store: Store, number: int) -> Retelling | None:
        """`None` where no correction has changed the entry."""
        self._read_back_to(store, number)
        if number not in self._retold:
            return None
        if number not in self._decoded:
            if len(self._decoded) >= _MOST_DECODED:
                self._decoded.clear()
            try:
                self._decoded[number] = decode(self._retold[number])
            except msgspec.MsgspecError as error:
                raise store.damaged(str(error)) from None
        return self._decoded[number]

    def rules_of(self, store: Store, number: int, retold: bool) -> Rules | None:
        """Those in force just after the entry; `None` if they have not been changed since."""
        self._read_back_to(store, number)
        replaced = self._replaced_as_told if retold else self._replaced
        return next((rules for later, rules in reversed(replaced) if later > number), None)

    def retold_about(self, store: Store, key: int) -> list[int]:
        """The retold entries that change this character, newest first."""
        if self._about is None:
            self._read_back_to(store, 1)
            decoder, about = msgspec.json.Decoder(_Touched), dict[int, list[int]]()
            for number in sorted(self._retold, reverse=True):
                for touched in decoder.decode(self._retold[number]).entry.after.cast:
                    about.setdefault(touched, []).append(number)
            self._about = about
        return self._about.get(key, [])


def past_of(store: Store) -> EntryLookup:
    """A store that remembers keeps its own."""
    return getattr(store, "past", None) or EntryLookup(store.head())


def corrected(store: Store, number: int, past: EntryLookup | None = None) -> Entry:
    """The entry as it is now told. One that is struck out, or has lost its point, changes nobody."""
    told = (past or past_of(store)).retelling(store, number)
    return (told or as_told(store.entry(number), None)).entry


def mentioning(store: Store, key: int) -> Iterator[Entry]:
    """The entries that changed a character in the corrected past, newest first. Stop when you have enough."""
    past = past_of(store)
    for number, _ in groupby(merge(_played_about(store, key), past.retold_about(store, key), reverse=True)):
        if not store.marks(number).undone and key in (entry := corrected(store, number, past)).after.cast:
            yield entry


def _played_about(store: Store, key: int) -> Iterator[int]:
    numbers = store.mentioning(key)
    while numbers:
        yield from numbers
        numbers = store.mentioning(key, before=numbers[-1])
