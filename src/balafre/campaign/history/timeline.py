"""Looking back on the current fight: how it went once corrected, and how it would have gone."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from balafre.campaign.handlers.rules_change import must_suit
from balafre.campaign.history.replay import Replayed, again, loss_of, replay, rewind
from balafre.campaign.journal import Journal
from balafre.campaign.state import Lost, State
from balafre.rules.aftermath import settle
from balafre.rules.ruleset.loading import with_settings
from balafre.rules.ruleset.model import Rules


class Timeline(NamedTuple):
    start: State
    moments: list[Replayed]


class WhatIf(NamedTuple):
    actual: State
    supposed: State
    lost: list[Lost]


def timeline(journal: Journal, whole: bool = False) -> Timeline:
    """Entry by entry, without what was undone."""
    return _fight(journal, whole)[1]


def _fight(journal: Journal, whole: bool) -> tuple[State, Timeline]:
    with journal.reading() as store:
        state = journal.state
        since = 1 if whole else state.clock.since + 1
        past = rewind(store, state, since)
        entries = list(past.entries(store))
    # Out of the transaction, which would keep writers waiting.
    moments = list(replay(past.start, entries, past.corrections))
    earlier = [moment.state for moment in moments if moment.entry.id < since]
    return state, Timeline(earlier[-1] if earlier else past.start, moments[len(earlier) :])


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

    actual, fight = _fight(journal, whole)
    supposing(actual)
    supposed, lost = supposing(fight.start), []
    for really in fight.moments:
        replayed = again(supposed, really.entry)
        supposed = supposing(replayed.state) if really.entry.kind == "rules" else replayed.state
        if (loss := loss_of(replayed)) and not loss_of(really):
            lost.append(loss)
    return WhatIf(actual, supposed, lost)
