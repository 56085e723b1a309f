"""What things are measured against when no campaign says: a usual blow, and a fresh party of four.

Both are ours, not the game's. Nothing here needs NumPy.
"""

from collections import Counter
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from balafre.lab import probes
from balafre.lab.melee import Side
from balafre.lab.scenario import Scenario, ready
from balafre.lab.weapon_choice import ways
from balafre.rules import checks, countdown, health, sheets
from balafre.rules.aftermath import settle
from balafre.rules.blow import Blow, strike
from balafre.rules.character import Character, Sheet
from balafre.rules.dice import Dice, SeededRoller, parse_dice
from balafre.rules.ruleset.model import Rules
from balafre.rules.sheets import Recruit

USUAL_DAMAGE = {"pools": "2d6+2", "wounds": "3d10"}
USUAL_TYPE = "slashing"
USUAL_SKILL = 65
# A name, CON, armour, shield, skill, type, then the damage in pools and in wounds.
_PARTY = (
    ("Knight", 14, "mail-gambeson", 10, 70, "slashing", "2d6+2", "3d10"),
    ("Soldier", 13, "brigandine", 10, 65, "blunt", "2d6+2", "3d10"),
    ("Archer", 12, "leather", 0, 70, "piercing", "2d6", "2d10+2"),
    ("Scout", 11, "leather", 0, 60, "slashing", "1d8+2", "2d10"),
)


class Peril(NamedTuple):
    """The chances that a blow leaves someone `down` once checks are rolled, and is `fatal` if untended."""

    down: float
    fatal: float


def _enlisted(rules: Rules, fields: Recruit) -> list[Character]:
    return [settle(rules, Character(sheet)) for sheet in sheets.recruit(rules, fields)]


def fresh_party(rules: Rules) -> list[Character]:
    """Under rules that lack someone's armour, they go without."""
    party = []
    for name, con, armour, shield, skill, kind, *damages in _PARTY:
        worn, damage = armour if armour in rules.armours else None, damages[rules.edition == "wounds"]
        fields = Recruit(
            name=name, con=con, armour=worn, shield=shield, skill=skill, damage=damage, type=kind
        )
        party += _enlisted(rules, fields if rules.edition == "pools" else sheets.converted(rules, fields))
    return party


def against_fresh_party(rules: Rules, fields: Recruit, count: int = 1) -> Scenario:
    foes = _enlisted(rules, replace(fields, count=count))
    return ready(Scenario(rules, (Side("party", tuple(fresh_party(rules))), Side("foes", tuple(foes)))))


def _peril(rules: Rules, target: Character, location: str | None, damage: int) -> Peril:
    after = strike(rules, target, Blow(Dice((), damage), USUAL_TYPE, location), SeededRoller(0))[0]
    stays_up = float(health.state(rules, after) == "conscious")
    for check in after.checks:
        stays_up *= probes.pass_chance(rules, checks.target(after, check))
    return Peril(1 - stays_up, after.dead or countdown.dies_in(rules, after) is not None)


def usual_blow(rules: Rules, sheet: Sheet) -> Peril:
    """Of one that lands anywhere, on someone unhurt in new armour."""
    target, rolled = settle(rules, Character(sheet)), ways(parse_dice(USUAL_DAMAGE[rules.edition]))
    body = health.body_of(rules, target)
    faces = Counter(None if sheet.minor else body.at(roll) for roll in range(1, 101))
    weighed = [
        (peril, count * sum(rolled[damage] for damage in range(first, last + 1)) / 100 / rolled.total())
        for location, count in faces.items()
        for first, last, peril in probes.stretches(
            partial(_peril, rules, target, location), min(rolled), max(rolled)
        )
    ]
    return Peril(
        sum(peril.down * chance for peril, chance in weighed),
        sum(peril.fatal * chance for peril, chance in weighed),
    )
