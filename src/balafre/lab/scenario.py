"""Who fights whom, under which rules and with which tactics."""

from collections.abc import Container, Iterable, Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import Named, choose, fold, numbered, pick
from balafre.base.numbers import within
from balafre.base.refusal import Refusal
from balafre.lab import probes
from balafre.lab.melee import Side, entering, gaining, in_the_fight
from balafre.lab.weapon_choice import complete_weapons
from balafre.rules import checks, health
from balafre.rules.blow import NOWHERE, Blow
from balafre.rules.character import Character, Weapon
from balafre.rules.dice import parse_dice
from balafre.rules.ruleset.model import Location, Rules
from balafre.rules.terms import CHECKS, FIELDS, NONE

_FLEES = Named(fr="part des pertes qui fait fuir, en %", en="share of losses that makes a side flee, in %")
_SIDE = Named(fr="camp", en="side")
_WEAPON_TYPE = Named(fr="type de dégâts d’une arme", en="damage type of a weapon")


class Scenario(Struct, frozen=True):
    """If it `tends`, the winners give their own first aid. `encounter` is the one that was called to it."""

    rules: Rules
    sides: tuple[Side, ...]
    tends: bool = False
    encounter: str | None = None

    @property
    def fighters(self) -> list[Character]:
        return [fighter for side in self.sides for fighter in side.fighters]


def group_of(name: str) -> str:
    """`Brigand 2` is one of the `Brigand`."""
    return numbered(name)[0]


def takes_part(rules: Rules, character: Character, encounter: str | None, *, joins: bool = False) -> bool:
    """The party's side on stage meets the foes on stage, or an encounter, or both if it `joins` them.

    Of an encounter, which may bring allies, only the conscious come.
    """
    if character.dead:
        return False
    if not character.off_stage and (encounter is None or joins or character.sheet.side == "party"):
        return True
    called = encounter is not None and character.sheet.encounter == encounter
    return called and health.state(rules, character) == "conscious"


def would_join(rules: Rules, cast: Iterable[Character], encounter: str) -> bool:
    """Whether it would come as a reinforcement: other foes are fighting on stage."""
    others = (each for each in cast if each.sheet.foe and each.sheet.encounter != encounter)
    return any(not each.off_stage and in_the_fight(rules, each) for each in others)


def from_cast(
    rules: Rules,
    cast: Iterable[Character],
    party: str,
    foes: str,
    encounter: str | None = None,
    *,
    joins: bool = False,
) -> Scenario:
    """As they stand. The sides are named `party`, and `foes` or after the encounter if it is alone."""
    present = [entering(each) for each in cast if takes_part(rules, each, encounter, joins=joins)]
    foes = encounter if encounter and not joins and fold(encounter) != fold(party) else foes
    sides = tuple(
        Side(name, tuple(each for each in present if each.sheet.side == side))
        for name, side in ((party, "party"), (foes, "foes"))
    )
    if not any(in_the_fight(rules, each) for each in sides[0].fighters):
        raise Refusal("lab.error.no-players")
    if not any(in_the_fight(rules, each) for each in sides[1].fighters if is_called(each, encounter)):
        raise Refusal("lab.error.empty-encounter" if encounter else "lab.error.no-npcs", encounter=encounter)
    return ready(Scenario(rules, sides, encounter=encounter))


def is_called(fighter: Character, encounter: str | None) -> bool:
    """A member of the encounter; with none, anyone."""
    return encounter in (None, fighter.sheet.encounter)


def fleeing(side: Side, percent: int | None) -> Side:
    if percent is None:
        return side
    within(_FLEES, percent, 1, 100)
    return replace(side, flees=percent)


def places_of(rules: Rules, fighters: Iterable[Character]) -> dict[str, Location]:
    """Every location that one of them has."""
    bodies = dict.fromkeys(each.sheet.body for each in fighters)
    return {key: place for body in bodies for key, place in rules.bodies[body].locations.items()}


def aiming(scenario: Scenario, names: Container[str], typed: str) -> Scenario:
    """Those fighters aim at that location on every enemy who has it; with "none", nowhere."""

    def aimed(side: Side) -> Side:
        if not (own := [each.name for each in side.fighters if each.name in names]):
            return side
        enemies = (each for other in scenario.sides if other is not side for each in other.fighters)
        place = pick(typed, {**places_of(scenario.rules, enemies), NOWHERE: NONE}, FIELDS["location"])
        aims = side.aims | dict.fromkeys(own, place)
        return replace(side, aims={name: at for name, at in aims.items() if at != NOWHERE})

    return replace(scenario, sides=tuple(map(aimed, scenario.sides)))


def named(scenario: Scenario, typed: str) -> tuple[str, list[str]]:
    """The fighters meant by a name, the name that copies share, or a side's."""
    choices: dict[str, tuple[str, list[str]]] = {}
    for fighter in scenario.fighters:
        for label in dict.fromkeys((group_of(fighter.name), fighter.name)):
            choices.setdefault(fold(label), (label, []))[1].append(fighter.name)
    for side in scenario.sides:
        choices.setdefault(fold(side.name), (side.name, [fighter.name for fighter in side.fighters]))
    labels = {key: label for key, (label, _) in choices.items()}
    # A prefix that fits a group fits its copies too, and means the group.
    if fold(typed) not in labels:
        labels = {key: label for key, label in labels.items() if group_of(label) == label}
    return choices[
        choose(typed, {key: [label] for key, label in labels.items()}, labels, FIELDS["character"])
    ]


def with_tactics(
    scenario: Scenario, flee: Mapping[str, int | None], tend: bool, aim: Mapping[str, str]
) -> Scenario:
    """`flee` has a percentage by side, and `aim` a location by side or fighter. Under "" are the others'."""
    for who, place in sorted(aim.items(), key=lambda pair: bool(pair[0])):
        meant = named(scenario, who)[1] if who else [each.name for each in scenario.fighters]
        scenario = aiming(scenario, meant, place)
    names = {side.name: side.name for side in scenario.sides}
    spellings = {name: [name] for name in names}
    shares = {typed and choose(typed, spellings, names, _SIDE): share for typed, share in flee.items()}
    sides = tuple(fleeing(side, shares.get(side.name, shares.get(""))) for side in scenario.sides)
    return replace(scenario, sides=sides, tends=tend or scenario.tends)


def ready(scenario: Scenario) -> Scenario:
    """Refuse a fight that the table could not play without asking the GM, with all that it would ask."""
    lacking: dict[str, list[str]] = {}
    for side in scenario.sides:
        enemies = [each for other in scenario.sides if other is not side for each in other.fighters]
        worn = {(replace(each.sheet, name=""), *each.wear.items()): each for each in enemies}
        for fighter in side.fighters:
            for field in dict.fromkeys(_lacks(scenario.rules, fighter, worn.values())):
                lacking.setdefault(field, []).append(fighter.name)
    if lacking:
        labels: Mapping[str, object] = FIELDS | CHECKS | {"weapons": _WEAPON_TYPE}
        gaps = [
            Refusal("lab.error.gap", what=labels[field], key=field, names=names)
            for field, names in lacking.items()
        ]
        raise Refusal("lab.error.incomplete", gaps=gaps)
    return scenario


def _lacks(rules: Rules, fighter: Character, enemies: Iterable[Character]) -> Iterator[str]:
    sheet, armed = fighter.sheet, complete_weapons(fighter.sheet)
    yield from (check.kind for check in fighter.checks if checks.target(fighter, check) is None)
    # Only a gain of PV, or a check that wakes them, brings anyone back into a fight.
    if not (in_the_fight(rules, fighter) or gaining(fighter) or fighter.checks):
        return
    if not armed:
        yield from (field for field in ("skill", "damage") if getattr(sheet, field) is None)
    for weapon in armed or [Weapon("", damage=sheet.damage, type=sheet.type)]:
        if weapon.type is None:
            blow = Blow(parse_dice(weapon.damage or str(limits.DAMAGE)))
            if any(probes.needs_type(rules, enemy, blow, rolled=True) for enemy in enemies):
                yield "weapons" if weapon.name else "type"
