"""Looking back on the corrected past: where a fight began and ended, and how it went."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Raw

from balafre.campaign.command_table import CORRECTIONS, row_of
from balafre.campaign.commands import Rest
from balafre.campaign.history.corrected_entry import as_told
from balafre.campaign.history.standing_entries import Reading, StandingEntries, standing
from balafre.campaign.state import Entry, State


class Fight(NamedTuple):
    """`first` and `last` are the entries that follow the one that began it."""

    title: str
    first: int
    last: int


def backwards(reading: Reading, state: State) -> Iterator[tuple[Entry, State, State]]:
    """Each entry that counts, newest first and as it is now told, with the table before and after it."""
    retold: dict[int, Raw] = {}
    for played in standing(reading, state):
        if played.retold:
            retold = played.retold | retold
        told = as_told(played, retold.get(played.id))
        after, state = state, state.changed(told.entry.before)
        if not (told.voided or told.lost) or state != after:
            yield told.entry, state, after


def fights_backwards(reading: Reading, state: State) -> Iterator[Fight]:
    """Those in which a blow fell, newest first. One ends just before the next, or a rest of everyone.

    A rest of format 1 or 2 closed no fight, so it ends only one in which no blow followed it.
    """
    last, title, blows = state.head, state.clock.title, False
    for entry, before, after in backwards(reading, state):
        rests = isinstance(entry.command, Rest) and not entry.command.names
        if after.clock.since == entry.id or (rests and not blows):
            if blows:
                yield Fight(title, entry.id + 1, last)
            last, title, blows = entry.id - 1, before.clock.title, False
        blows |= row_of(entry).blow
    if blows:
        yield Fight(title, 1, last)


def fight_in_view(reading: Reading, state: State, whole: bool = False) -> Fight:
    """The last in which a blow fell, or else the present one. Or the `whole` campaign."""
    if whole:
        return Fight("", 1, state.head)
    present = Fight(state.clock.title, state.clock.since + 1, state.head)
    return next(fights_backwards(reading, state), present)


class Timeline:
    """From the start of the `fight` in view until now. `seen` is everyone, as they last were."""

    def __init__(self, reading: Reading, state: State, whole: bool = False) -> None:
        self.fight = fight_in_view(reading, state, whole)
        self._past = StandingEntries(reading, state, self.fight.first)
        self.start = self._past.start
        self.seen = dict(sorted(self._past.seen.items()))
        self.active = self._past.active

    def __iter__(self) -> Iterator[tuple[Entry, State]]:
        """Each entry that counts, and the table just after it."""
        state = self.start
        for played, told in self._past.forward():
            if not told.voided and (told.entry.after.cast or not row_of(played).correction):
                state = state.changed(told.entry.after)
                yield told.entry, state


def corrected_table(reading: Reading, state: State, number: int) -> State | None:
    """Just after an entry, in the corrected past; `None` where that is the table as it stood."""
    with reading() as store:
        if store.marks(number).undone or not store.kinds(after=number) & CORRECTIONS:
            return None
    return StandingEntries(reading, state, number + 1).start
