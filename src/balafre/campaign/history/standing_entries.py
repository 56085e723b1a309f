"""Going back through the entries that stand, and forward again, a few at a time.

The journal only grows, so each page is read in a transaction of its own and no writer waits for long.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager

from msgspec import Raw
from msgspec.structs import replace

from balafre.campaign.history.corrected_entry import Retelling, as_told, is_correction
from balafre.campaign.state import Entry, State
from balafre.campaign.storage.store import Store
from balafre.rules.character import Character

Reading = Callable[[], AbstractContextManager[Store]]

_PAGE = 50


def standing(reading: Reading, state: State) -> Iterator[Entry]:
    """What is not undone, newest first: the entries that one undo after another would take back."""
    wanted, found = state.cursor.undo, False
    last = wanted
    while last and wanted:
        with reading() as store:
            page = list(store.entries(max(1, last - _PAGE + 1), last, newest_first=True))
        for entry in page:
            if found:
                wanted = entry.cursor.undo
            if found := entry.id == wanted:
                yield entry
        last = max(0, last - _PAGE) if found else wanted


class StandingEntries:
    """The corrected past from entry `since` on. `start` is restored: what is older is never resolved again.

    With `trace_checks`, it begins early enough to hold the entries that raised the checks then waiting.
    `seen` is everyone who was in the cast, as they last were; something happened to those who are `active`.
    """

    def __init__(self, reading: Reading, state: State, since: int, trace_checks: bool = False) -> None:
        self._reading = reading
        self._retold: dict[int, Raw] = {}
        self.numbers: list[int] = []
        self.corrections: list[Entry] = []
        self.seen: dict[int, Character] = dict(state.cast)
        self.active: set[int] = set()
        self.start = state
        untraced: set[int] | None = None if trace_checks else set()
        for entry in standing(reading, state):
            if entry.id < since:
                owing = {key for key, each in self.start.cast.items() if each.checks}
                untraced = owing if untraced is None else untraced & owing
                if not untraced:
                    break
            self._take_back(entry)
        self.numbers.reverse()
        self.corrections.reverse()

    def _take_back(self, entry: Entry) -> None:
        if is_correction(entry):
            for number, raw in entry.retold.items():
                self._retold.setdefault(number, raw)
            own = {entry.target: entry.retold[entry.target]} if entry.target in entry.retold else {}
            self.corrections.append(entry if entry.is_old else replace(entry, retold=own))
        before = as_told(entry, self._retold.get(entry.id)).entry.before
        self.seen |= {key: was for key, was in before.cast.items() if was and key not in self.seen}
        self.active.update(key for key, was in before.cast.items() if was and self.start.cast.get(key))
        self.start = self.start.changed(before)
        self.numbers.append(entry.id)

    def forward(self) -> Iterator[tuple[Entry, Retelling]]:
        """Each entry as it was played, and as it is told. A long campaign is never all in memory."""
        for first in range(0, len(self.numbers), _PAGE):
            numbers = self.numbers[first : first + _PAGE]
            with self._reading() as store:
                if numbers[-1] - numbers[0] < 2 * _PAGE:
                    page = [each for each in store.entries(numbers[0], numbers[-1]) if each.id in numbers]
                else:
                    page = list(map(store.entry, numbers))
            for entry in page:
                yield entry, as_told(entry, self._retold.get(entry.id))
