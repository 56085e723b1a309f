"""The campaign cut into its fights."""

from itertools import pairwise
from typing import NamedTuple

from balafre.campaign.history.entry_lookup import corrected, past_of
from balafre.campaign.journal import Journal

_PREPARING = {"add", "import", "edit", "weapon", "rules", "undo", "redo"}
_BEGINNINGS = "SELECT id FROM entries WHERE kind IN ('fight', 'encounter') ORDER BY id"
_KINDS = "SELECT DISTINCT kind FROM entries WHERE id BETWEEN ? AND ?"


class Fight(NamedTuple):
    """`first` and `last` are the entries that follow the one that began it."""

    title: str
    first: int
    last: int


def fights(journal: Journal) -> list[Fight]:
    """Those in which something happened, oldest first."""
    with journal.reading() as store:
        past, starts = past_of(store), [(0, "")]
        for (number,) in store.connection.execute(_BEGINNINGS).fetchall():
            clock = corrected(store, number, past).after.clock
            if clock and clock.since == number and not store.marks(number).undone:
                starts.append((number, clock.title))
        spans = pairwise([*starts, (store.head() + 1, "")])
        return [
            Fight(title, start + 1, end - 1)
            for (start, title), (end, _) in spans
            if {kind for (kind,) in store.connection.execute(_KINDS, (start + 1, end - 1))} - _PREPARING
        ]
