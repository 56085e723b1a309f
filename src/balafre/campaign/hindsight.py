"""Looking back on the current fight: how it went once corrected, and how it would have gone."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from balafre.campaign.journal import Journal
from balafre.campaign.replay import Past, Replayed, again, corrected, loss_of, replay, rewind
from balafre.campaign.ruling import must_suit
from balafre.campaign.state import Lost, State
from balafre.rules.aftermath import settle
from balafre.rules.loading import with_settings
from balafre.rules.model import Rules


class Timeline(NamedTuple):
    start: State
    moments: list[Replayed]


class WhatIf(NamedTuple):
    actual: State
    supposed: State
    lost: list[Lost]


def _fight(journal: Journal, whole: bool) -> tuple[State, Past, int]:
    with journal.reading() as store:
        state = journal.state
        since = 1 if whole else state.clock.since + 1
        return state, rewind(store, state, since), since


def timeline(journal: Journal, whole: bool = False) -> Timeline:
    """Entry by entry, without what was undone. Rules are only called from the first corrected entry on."""
    _, past, since = _fight(journal, whole)
    first_corrected = min((entry.target for entry in past.entries if entry.target), default=None)
    state, moments = past.start, list[Replayed]()
    for index, entry in enumerate(past.entries):
        if entry.id == first_corrected:
            moments += replay(Past(state, past.entries[index:]))
            break
        state = state.changed(entry.after)
        moments.append(Replayed(entry, state, list(entry.steps)))
    earlier = [moment.state for moment in moments if moment.entry.id < since]
    return Timeline(earlier[-1] if earlier else past.start, moments[len(earlier) :])


def what_if(
    journal: Journal, settings: Mapping[str, object], rules: Rules | None = None, whole: bool = False
) -> WhatIf:
    """The same commands and dice under other settings, or other rules. Nothing is written."""

    def supposing(state: State) -> State:
        other = with_settings(rules or state.rules, settings)
        must_suit(other, state)
        return replace(
            state, rules=other, cast={key: settle(other, each) for key, each in state.cast.items()}
        )

    actual, past, since = _fight(journal, whole)
    supposing(actual)
    real = supposed = past.start
    lost, begun = [], False
    for entry in corrected(past.entries):
        really = again(real, entry)
        real = really.state
        if entry.id < since:
            supposed = real
            continue
        if not begun:
            supposed, begun = supposing(supposed), True
        replayed = again(supposed, entry)
        supposed = supposing(replayed.state) if entry.kind == "rules" else replayed.state
        if (loss := loss_of(replayed)) and not loss_of(really):
            lost.append(loss)
    return WhatIf(actual, supposed if begun else supposing(supposed), lost)
