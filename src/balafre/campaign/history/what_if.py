"""How a fight would have gone with the same commands and dice, under other rules. Nothing is written."""

from collections.abc import Mapping
from itertools import takewhile
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from balafre.campaign import commands as c
from balafre.campaign.command_table import row_of
from balafre.campaign.handlers.rules_change import must_suit
from balafre.campaign.history.amendments import CorrectionsInForce
from balafre.campaign.history.fight_history import fight_in_view
from balafre.campaign.history.resolving_again import PastVersion
from balafre.campaign.history.standing_entries import Reading, StandingEntries
from balafre.campaign.state import Entry, Lost, State
from balafre.rules.aftermath import settle
from balafre.rules.character import Character
from balafre.rules.ruleset.loading import with_settings
from balafre.rules.ruleset.model import Rules

Blow = TypeVar("Blow", c.Hit, c.Attack)


class WhatIf(NamedTuple):
    """The table at the fight's end, as it was and as it would have been."""

    actual: State
    supposed: State
    lost: list[Lost]


def what_if(
    reading: Reading,
    state: State,
    settings: Mapping[str, object],
    rules: Rules | None = None,
    whole: bool = False,
) -> WhatIf:
    def supposing(real: State) -> State:
        other = with_settings(rules or real.rules, settings)
        cast = {key: _with_known_parts(other, each) for key, each in real.cast.items()}
        must_suit(other, replace(real, cast=cast))
        return replace(real, rules=other, cast={key: settle(other, each) for key, each in cast.items()})

    def suppose(version: PastVersion) -> None:
        version.state = supposing(version.state)
        version.waiting = {key: ids for key, ids in version.waiting.items() if version.state.cast[key].checks}

    supposing(state)
    fight = fight_in_view(reading, state, whole)
    past = StandingEntries(reading, state, fight.first, trace_checks=True)
    really, in_force, lost, places = (
        PastVersion(past.start),
        CorrectionsInForce(past.corrections),
        [],
        _Relocation(),
    )
    supposed: PastVersion | None = None
    for played, told in takewhile(lambda each: each[0].id <= fight.last, past.forward()):
        if played.id >= fight.first and not told.voided and not row_of(played).correction:
            if supposed is None:
                suppose(supposed := really.fork())
            meant = in_force.applied_to(played)
            meant = meant._replace(entry=places.applied(meant.entry, really.state, supposed.state.rules))
            retold = supposed.again(meant, really.answers(told)).retelling
            supposed.follow(retold)
            places.note(told.entry, retold.entry)
            if isinstance(played.command, c.ChangeRules):
                suppose(supposed)
            if retold.lost and not told.lost:
                lost.append(retold.lost)
        really.follow(told)
    return WhatIf(really.state, supposed.state if supposed else supposing(really.state), lost)


def _with_known_parts(rules: Rules, character: Character) -> Character:
    """An older injury to a location that these rules lack counts only for its global PV."""
    if (body := rules.bodies.get(character.sheet.body)) is None:
        return character
    injuries = {at: injury for at, injury in character.injuries.items() if at in body.locations}
    return replace(
        character, injuries=injuries, maimed=tuple(at for at in character.maimed if at in body.locations)
    )


class _Relocation:
    """With another location table, dice are read again. This carries over the locations that were named."""

    def __init__(self) -> None:
        self._landed: dict[tuple[int, object], str] = {}

    def note(self, real: Entry, supposed: Entry) -> None:
        """Care for a wound goes to where its blow has landed instead."""
        for key in real.names:
            was, now = _landings(real, key), _landings(supposed, key)
            self._landed |= {(key, old): str(new) for old, new in zip(was, now, strict=False) if new}

    def applied(self, entry: Entry, real: State, rules: Rules) -> Entry:
        command, keys = entry.command, {name: key for key, name in entry.names.items()}

        def placed(blow: Blow, target: str) -> Blow:
            """A location that the other table lacks counts as the middle of its range of the d100."""
            if (struck := real.cast.get(keys.get(target, 0))) is None:
                return blow
            at = blow.aim if isinstance(blow, c.Attack) and blow.aim else blow.at
            old, new = real.rules.bodies[struck.sheet.body], rules.bodies.get(struck.sheet.body)
            if not isinstance(at, str) or at not in old.locations or new is None or at in new.locations:
                return blow
            instead = new.at(sum(old.locations[at].d100) // 2)
            return replace(blow, **{"at" if blow.at else "aim": instead})

        if isinstance(command, c.Hit):
            command = placed(command, command.targets[0])
        elif isinstance(command, c.Attack):
            command = placed(command, command.target)
        elif isinstance(command, c.Assault):
            command = c.Assault(tuple(placed(each, each.target) for each in command.attacks))
        elif isinstance(command, c.Staunch | c.Heal):
            command = replace(
                command, at=self._landed.get((keys.get(command.name, 0), command.at), command.at)
            )
        return replace(entry, command=command)


def _landings(entry: Entry, key: int) -> list[object]:
    return [
        step.values.get("location") for step in entry.steps if (step.who, step.rule) == (key, "blow.loss")
    ]
