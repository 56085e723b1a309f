"""Every screen tells the same recent entries again after each blow. They are read and decoded once."""

from collections.abc import Iterator

from balafre.campaign.command_table import RETELLING, REVERSALS
from balafre.campaign.history.entry_lookup import EntryLookup
from balafre.campaign.state import Entry, State
from balafre.campaign.storage.store import Marks, Store

_MOST_KEPT = 500


class CachedStore(Store):
    """A store that remembers. Have it `follow` the campaign at the start of each reading."""

    def __init__(self, store: Store) -> None:
        super().__init__(store.connection, store.path)
        self._entries: dict[int, Entry] = {}
        self._known_marks: dict[int, Marks] = {}
        self._head, self._fingerprint = 0, store.fingerprint(0)
        self.past: EntryLookup | None = None

    def follow(self) -> None:
        if (tip := self.tip()) == (self._head, self._fingerprint) and self.past:
            return
        head = tip[0]
        if (
            not self._head <= head < self._head + _MOST_KEPT
            or self.fingerprint(self._head) != self._fingerprint
        ):
            self._entries.clear()
            self.past = None
        elif self.kinds(after=self._head) & (REVERSALS | RETELLING):
            self.past = None
        if self.past is None:
            self._known_marks.clear()
            self.past = EntryLookup(head)
        self._head, self._fingerprint = tip

    def entry(self, number: int) -> Entry:
        if (entry := self._entries.pop(number, None)) is None:
            entry = super().entry(number)
        self._entries[number] = entry
        if len(self._entries) > _MOST_KEPT:
            del self._entries[next(iter(self._entries))]
        return entry

    def entries(self, first: int = 1, last: int = 2**62, *, newest_first: bool = False) -> Iterator[Entry]:
        if first == last == self._head != 0:
            return iter([self.entry(first)])
        return super().entries(first, last, newest_first=newest_first)

    def advance(self, state: State, last: int = 2**62) -> State:
        if state.head + 1 == self._head <= last:
            return state.after(self.entry(self._head))
        return super().advance(state, last)

    def marks(self, number: int) -> Marks:
        if number not in self._known_marks:
            self._known_marks[number] = super().marks(number)
        return self._known_marks[number]
