"""An attack: the attacker's skill against the target's CED, then the blow."""

from collections.abc import Iterator
from fractions import Fraction
from math import floor
from typing import NamedTuple

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import tidy
from balafre.base.numbers import within
from balafre.base.refusal import Refusal
from balafre.rules import allowed, armour, health, sheets, weapons
from balafre.rules.blow import Blow, early_landing, slots_met, strike, type_refusal
from balafre.rules.character import NO_WEAPON, SUIT, Character, Slot, Weapon
from balafre.rules.dice import Roller, die, parse_dice
from balafre.rules.ruleset.model import Body, Rules
from balafre.rules.steps import Outcome, Step, label_of, step
from balafre.rules.terms import FIELDS


class Option(NamedTuple):
    """A weapon with its percent chance to land, or why it cannot be used.

    There is neither where the target needs a damage type that the weapon lacks.
    """

    weapon: Weapon
    chance: int | None
    refusal: Refusal | None


def armed(
    rules: Rules,
    attacker: Character,
    weapon: str | None = None,
    skill: int | None = None,
    damage: str | int | None = None,
    type: str | None = None,
) -> Weapon:
    """The weapon named, or the default, with what is given in place of its own values. Never another."""
    sheet = attacker.sheet
    given = {"skill": skill, "damage": None if damage is None else str(damage), "type": type or None}
    checked = {
        key: sheets.check_field(rules, key, value) for key, value in given.items() if value is not None
    }
    # A sheet's own weapon that lacks a value can be completed by what is given.
    own = sheet.with_own_weapon(**checked) if sheet.own_weapon in weapons.carried(sheet) else sheet
    chosen = replace(weapons.find(attacker, weapon) if weapon else weapons.default(own), **checked)
    if refusal := _incomplete(attacker, chosen) or allowed.weapon_refusal(rules, attacker, chosen):
        usable = [w.name for w in sheet.named_weapons if not allowed.weapon_refusal(rules, attacker, w)]
        raise Refusal("weapon-others", cause=refusal, choices=usable) if usable else refusal
    return chosen


def _incomplete(attacker: Character, weapon: Weapon) -> Refusal | None:
    for field in ("skill", "damage"):
        if getattr(weapon, field) is None:
            return Refusal("attack-needs", name=attacker.name, what=FIELDS[field], flag=field)
    return None


def options(
    rules: Rules,
    attacker: Character,
    target: Character | None,
    modifier: int = 0,
    ignore_armour: bool = False,
    *,
    at: str | int | None = None,
    aim: str | None = None,
) -> list[Option]:
    """Each of the attacker's weapons against that target, or against a CED of 0. `at` and `aim` are ids."""
    found = []
    for weapon in weapons.carried(attacker.sheet):
        refusal = allowed.weapon_refusal(rules, attacker, weapon) or _incomplete(attacker, weapon)
        blow = Blow(parse_dice(weapon.damage or "0"), weapon.type, aim or at, ignore_armour, bool(aim))
        percent = None if refusal else _chance(rules, attacker, target, weapon, blow, modifier)
        found.append(Option(weapon, percent, refusal))
    return found


def aimed_chances(
    rules: Rules,
    attacker: Character,
    target: Character,
    weapon: Weapon,
    modifier: int = 0,
    ignore_armour: bool = False,
) -> dict[str, int]:
    """The chance to land when aiming at each location; none where a damage type is needed and lacking."""
    body, dice = health.body_of(rules, target), parse_dice(weapon.damage or "0")
    found, alike = {}, dict[object, int | None]()
    for location, place in () if target.sheet.minor else body.locations.items():
        if (kind := (place.zone, body.piece_for(location))) not in alike:
            blow = Blow(dice, weapon.type, location, ignore_armour, aimed=True)
            alike[kind] = _chance(rules, attacker, target, weapon, blow, modifier)
        if (percent := alike[kind]) is not None:
            found[location] = percent
    return found


def _chance(
    rules: Rules, attacker: Character, target: Character | None, weapon: Weapon, blow: Blow, modifier: int
) -> int | None:
    """The mean over the location's d100, to the nearest percent."""
    skill = (weapon.skill or 0) + modifier - attack_penalty(rules, attacker, weapon)
    if target is None:
        return min(100, max(0, skill))
    if type_refusal(rules, target, blow, rolled_to_hit=True):
        return None
    skill -= aim_cost(rules, target, blow)
    landing = sum(
        faces * min(100, max(0, floor(skill - armour.ced(rules, target, blow.column, slot))))
        for slot, faces in slots_met(rules, target, blow).items()
    )
    return (landing + 50) // 100


def aim_costs(rules: Rules, body: Body) -> dict[str, int]:
    return {location: rules.aim.of(place.zone) for location, place in body.locations.items()}


def aim_cost(rules: Rules, target: Character, blow: Blow) -> int:
    """A minor has no location, so aiming at one is ignored, and free."""
    if not blow.aimed or target.sheet.minor:
        return 0
    return rules.aim.of(health.place_of(rules, target, str(blow.at)).zone)


def attack_penalty(rules: Rules, character: Character, weapon: Weapon = NO_WEAPON) -> int:
    suffered = health.penalties(rules, character)
    return suffered["general"] + suffered["physical"] + (weapons.penalty(rules, character, weapon) or 0)


def attack(
    rules: Rules,
    attacker: Character,
    target: Character,
    skill: int,
    blow: Blow,
    roller: Roller,
    roll: int | None = None,
    *,
    weapon: Weapon = NO_WEAPON,
    modifier: int = 0,
    why: str = "",
    rank: int = 1,
    spent: bool = False,
) -> Outcome:
    """What becomes of the target. It lands on d100 ≤ skill + modifier − aim − penalties − CED."""
    if refusal := allowed.weapon_refusal(rules, attacker, weapon) or allowed.refusal(rules, target, "hit"):
        raise refusal
    within(FIELDS["modifier"], modifier, -limits.MODIFIER, limits.MODIFIER)
    why = tidy(why, FIELDS["why"], limits.NAME_LENGTH)
    if target.dead:
        return strike(rules, target, blow, roller)
    if refusal := type_refusal(rules, target, blow, rolled_to_hit=True):
        raise refusal
    steps = list(_wielding(rules, attacker, target, weapon))
    if modifier:
        key = "weapon.modifier.explained" if why else "weapon.modifier.given"
        steps.append(
            step(rules, target, key, skill=skill, modifier=modifier, why=why, total=skill + modifier)
        )
    skill, cost = skill + modifier, aim_cost(rules, target, blow)
    if blow.aimed:
        key = "aim.cost.ignored" if target.sheet.minor else "aim.cost.paid"
        steps.append(step(rules, target, key, location=blow.at, skill=skill, cost=cost, total=skill - cost))
    landing = early_landing(rules, target, blow, roller, rank)
    slot = landing.slot if landing else SUIT
    ced, penalty = armour.ced(rules, target, blow.column, slot), attack_penalty(rules, attacker, weapon)
    chance = skill - cost - penalty - ced
    roll = roll or roller.roll("attack", die(100))[0]
    key = "armour.attack.lands" if roll <= chance else "armour.attack.misses"
    steps += [*(landing.steps if landing else ()), *_defence(rules, target, blow.column, slot)]
    steps.append(
        step(rules, target, key, roll=roll, skill=skill - cost, penalty=penalty, ced=ced, chance=chance)
    )
    if roll > chance:
        return target, steps
    struck, told = strike(rules, target, blow, roller, rank, spent=spent, landing=landing)
    return struck, steps + told


def _wielding(rules: Rules, attacker: Character, target: Character, weapon: Weapon) -> Iterator[Step]:
    """Where the attacker's penalty comes from, once a weapon or an effect has a part in it."""
    effects, suffered = health.effect_penalty(attacker), health.penalties(rules, attacker)
    parts = {
        "general": suffered["general"] - effects,
        "effects": effects,
        "physical": suffered["physical"],
        "arm": weapons.penalty(rules, attacker, weapon),
    }
    if weapon.name:
        yield step(rules, target, "weapon.choice.used", weapon=weapon.name, hands=weapon.hands)
    if effects or (weapon.name and any(parts.values())):
        total = attack_penalty(rules, attacker, weapon)
        yield step(rules, target, "weapon.hands.summed", total=total, **parts)


def _defence(rules: Rules, target: Character, kind: str | None, slot: Slot) -> Iterator[Step]:
    parts = armour.ced_parts(rules, target, kind, slot)
    if parts["shield"] != target.sheet.shield:
        yield step(rules, target, "weapon.shield.hanging", arm=target.sheet.shield_arm)
    for effect in (each for each in target.effects if each.ced):
        yield step(rules, target, "effect.bonus.ced", **label_of(effect), ced=effect.ced)
    total, ced = sum(parts.values(), Fraction(0)), armour.ced(rules, target, kind, slot)
    yield step(rules, target, "armour.ced.total", ced=total, **parts)
    if ced != total:
        conscious = health.state(rules, target) == "conscious"
        yield step(rules, target, "effect.helpless.exposed" if conscious else "armour.dodge.none", ced=ced)
