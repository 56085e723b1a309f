"""Looking back on the corrected past: how a fight went, and how it would have gone."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from balafre.campaign.handlers.rules_change import must_suit
from balafre.campaign.history.amendments import InForce
from balafre.campaign.history.corrected_entry import is_correction
from balafre.campaign.history.resolving_again import PastVersion
from balafre.campaign.history.standing_entries import Reading, StandingEntries
from balafre.campaign.state import Entry, Lost, State
from balafre.rules.aftermath import settle
from balafre.rules.ruleset.loading import with_settings
from balafre.rules.ruleset.model import Rules


class WhatIf(NamedTuple):
    actual: State
    supposed: State
    lost: list[Lost]


def _since(state: State, whole: bool) -> int:
    return 1 if whole else state.clock.since + 1


class Timeline:
    """The current fight, or the `whole` campaign. `seen` is everyone who was there, as they last were."""

    def __init__(self, reading: Reading, state: State, whole: bool = False) -> None:
        self._past = StandingEntries(reading, state, _since(state, whole))
        self.start = self._past.start
        self.seen = dict(sorted(self._past.seen.items()))
        self.active = self._past.active

    def __iter__(self) -> Iterator[tuple[Entry, State]]:
        """Each entry that counts, and the table just after it."""
        state = self.start
        for played, told in self._past.forward():
            if not told.voided and (told.entry.after.cast or not is_correction(played)):
                state = state.changed(told.entry.after)
                yield told.entry, state


def corrected_table(reading: Reading, state: State, number: int) -> State | None:
    """Just after an entry, in the corrected past; `None` where that is the table as it stood."""
    with reading() as store:
        if store.marks(number).undone or not store.kinds(after=number) & {"amend", "void"}:
            return None
    return StandingEntries(reading, state, number + 1).start


def what_if(
    reading: Reading,
    actual: State,
    settings: Mapping[str, object],
    rules: Rules | None = None,
    whole: bool = False,
) -> WhatIf:
    """The same commands and dice under other settings, or other rules, from the start. Nothing is written."""

    def supposing(state: State) -> State:
        other = with_settings(rules or state.rules, settings)
        must_suit(other, state)
        return replace(
            state, rules=other, cast={key: settle(other, each) for key, each in state.cast.items()}
        )

    def suppose(course: PastVersion) -> None:
        course.state = supposing(course.state)
        course.waiting = {key: ids for key, ids in course.waiting.items() if course.state.cast[key].checks}

    supposing(actual)
    since = _since(actual, whole)
    past = StandingEntries(reading, actual, since, trace_checks=True)
    really, in_force, lost = PastVersion(past.start), InForce(past.corrections), []
    supposed: PastVersion | None = None
    for played, told in past.forward():
        if played.id >= since and not told.voided and not is_correction(played):
            if supposed is None:
                suppose(supposed := really.fork())
            retold = supposed.again(in_force.meant(played), really.answers(told)).retelling
            supposed.follow(retold)
            if played.kind == "rules":
                suppose(supposed)
            if retold.lost and not told.lost:
                lost.append(retold.lost)
        really.follow(told)
    return WhatIf(actual, supposed.state if supposed else supposing(actual), lost)
