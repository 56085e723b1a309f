"""An evening as the shared screen saw it, from the corrected past.

Nothing here may depend on a secret, not even which evening is the last: one spent preparing is passed over.
"""

from collections.abc import Iterator
from datetime import date, datetime
from itertools import takewhile
from typing import Literal, NamedTuple

from msgspec.structs import replace

from balafre.campaign.commands import Encounter, Note
from balafre.campaign.history.fight_history import backwards
from balafre.campaign.history.standing_entries import Reading
from balafre.campaign.state import Entry, State
from balafre.campaign.storage.backups import evening_of
from balafre.rules.character import Character
from balafre.rules.ruleset.model import Location
from balafre.views.chronicle import blows_seen
from balafre.views.players import in_sight, word_for
from balafre.views.scars import scarring_blows
from balafre.views.status import Status, status_of

Fate = Literal["down", "dead", "rises"]


class Fall(NamedTuple):
    """`by` is whoever was seen to deal the blow, if one did it. `played` is for a player's character."""

    name: str
    feminine: bool
    played: bool
    fate: Fate
    by: str = ""


class NewScar(NamedTuple):
    name: str
    place: Location
    by: str = ""


class Moment(NamedTuple):
    """What was seen of one entry. `closes` is for the end of a fight.

    `npcs` dealt or took a blow, and the `foes` among them traded one with a player's character. The
    players' characters who took one are `struck`.
    """

    turn: int
    blows: bool = False
    npcs: tuple[str, ...] = ()
    foes: tuple[str, ...] = ()
    struck: tuple[str, ...] = ()
    falls: tuple[Fall, ...] = ()
    scars: tuple[NewScar, ...] = ()
    note: str = ""
    days: int = 0
    closes: bool = False

    @property
    def worth_telling(self) -> bool:
        return bool(self.blows or self.falls or self.note or self.days)


class Evening(NamedTuple):
    """`moments` are oldest first. `party` is as it stands now, on that `day`."""

    moments: list[Moment]
    day: int
    party: list[Status]


def evening(reading: Reading, state: State, since: int | None = None) -> Evening:
    """The last in which players saw something happen, or all from the entry `since` on."""
    moments, played_on = list[Moment](), list[date | None]()
    if since is not None:
        with reading() as store:
            store.entry(since)

    def is_part(told: tuple[Entry, State, State]) -> bool:
        return told[0].id >= since if since else played_on in ([], [_evening_of(told[0])])

    for entry, before, after in takewhile(is_part, backwards(reading, state)):
        if (moment := _moment(entry, before, after)).worth_telling:
            played_on[:] = [_evening_of(entry)]
        if moment.worth_telling or (moment.closes and played_on):
            moments.append(moment)
    party = [each for each in state.cast.values() if in_sight(each) and not each.sheet.npc]
    return Evening(moments[::-1], state.clock.day, [status_of(state.rules, each) for each in party])


def _evening_of(entry: Entry) -> date | None:
    return evening_of(datetime.fromisoformat(entry.time)) if entry.time else None


def _moment(entry: Entry, before: State, after: State) -> Moment:
    seen = {
        key: after.cast[key]
        for key in entry.names.keys() | entry.after.cast.keys()
        if key in before.cast
        and key in after.cast
        and in_sight(before.cast[key])
        and in_sight(after.cast[key])
    }
    seen = dict(sorted(seen.items()))
    blows = list(blows_seen(entry, replace(before, cast=seen)))
    struck_by = {each.name: each.by for each in blows if each.kind != "misses"}
    fighting = {name for each in blows for name in (each.name, each.by)}
    heroes = [each.name for each in seen.values() if not each.sheet.npc]
    npcs = [each.name for each in seen.values() if each.sheet.npc and each.name in fighting]
    facing = {
        name for each in blows if each.name in heroes or each.by in heroes for name in (each.name, each.by)
    }
    return Moment(
        before.clock.turn,
        bool(blows),
        tuple(npcs),
        tuple(name for name in npcs if name in facing),
        tuple(name for name in heroes if name in struck_by),
        tuple(_falls(seen, before, after, struck_by)),
        tuple(
            NewScar(
                seen[blow.victim].name, blow.place, seen[blow.attacker].name if blow.attacker in seen else ""
            )
            for blow in scarring_blows(before.rules, entry)
            if blow.victim in seen and not seen[blow.victim].sheet.npc
        ),
        entry.command.text if isinstance(entry.command, Note) and entry.command.public else "",
        after.clock.day - before.clock.day,
        after.clock.turn < before.clock.turn or _npcs_are_done_with(entry, before, after),
    )


def _falls(seen: dict[int, Character], before: State, after: State, by: dict[str, str]) -> Iterator[Fall]:
    for key, character in seen.items():
        was, now = word_for(before.rules, before.cast[key]), word_for(after.rules, character)
        if was != now and {was, now} & {"down", "dead"}:
            fate: Fate = "down" if now == "down" else "dead" if now == "dead" else "rises"
            sheet = character.sheet
            yield Fall(sheet.name, sheet.feminine, not sheet.npc, fate, by.get(sheet.name, ""))


def _npcs_are_done_with(entry: Entry, before: State, after: State) -> bool:
    """The last in sight leaves, or the GM ends the fight, whoever stays: who is an ally is a secret."""

    def has_npcs(state: State) -> bool:
        return any(each.sheet.npc and in_sight(each) for each in state.cast.values())

    if isinstance(entry.command, Encounter) and entry.command.action == "end":
        return has_npcs(before)
    return bool(entry.after.cast) and has_npcs(before) and not has_npcs(after)
