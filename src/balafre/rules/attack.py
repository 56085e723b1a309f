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
from balafre.rules.blow import Blow, strike, type_needed
from balafre.rules.character import Character, Weapon
from balafre.rules.dice import Roller, die, parse_dice
from balafre.rules.ruleset.model import WEAPON_TYPES, Rules
from balafre.rules.steps import Outcome, Step, step
from balafre.rules.terms import FIELDS

_BARE = Weapon("")


class Option(NamedTuple):
    """A weapon with its percent chance to land, or why it cannot be used.

    There is neither where the target's armour needs a damage type that the weapon lacks.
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
    own = replace(sheet, **checked) if weapons.own(sheet) in weapons.carried(sheet) else sheet
    chosen = replace(weapons.find(attacker, weapon) if weapon else weapons.default(own), **checked)
    if refusal := _incomplete(attacker, chosen) or allowed.weapon_refusal(rules, attacker, chosen):
        usable = [each.name for each in sheet.weapons if not allowed.weapon_refusal(rules, attacker, each)]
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
) -> list[Option]:
    """Each of the attacker's weapons against that target, or against a CED of 0."""
    found = []
    for weapon in weapons.carried(attacker.sheet):
        refusal = allowed.weapon_refusal(rules, attacker, weapon) or _incomplete(attacker, weapon)
        blow, chance = Blow(parse_dice(weapon.damage or "0"), weapon.type, ignore_armour=ignore_armour), None
        if not refusal and not (target and _needs_type(rules, target, blow)):
            ced = armour.ced(rules, target, blow.column) if target else 0
            highest = (weapon.skill or 0) + modifier - attack_penalty(rules, attacker, weapon) - ced
            chance = min(100, max(0, floor(highest)))
        found.append(Option(weapon, chance, refusal))
    return found


def attack_penalty(rules: Rules, character: Character, weapon: Weapon = _BARE) -> int:
    suffered = health.penalties(rules, character)
    return suffered["general"] + suffered["physical"] + (weapons.penalty(rules, character, weapon) or 0)


def _needs_type(rules: Rules, target: Character, blow: Blow) -> bool:
    if blow.type is not None or not blow.meets_armour:
        return False
    deflections = {armour.deflection(rules, target, kind) for kind in WEAPON_TYPES}
    return len(deflections) > 1 or armour.type_matters(rules, target, blow.damage.highest)


def attack(
    rules: Rules,
    attacker: Character,
    target: Character,
    skill: int,
    blow: Blow,
    roller: Roller,
    roll: int | None = None,
    *,
    weapon: Weapon = _BARE,
    modifier: int = 0,
    why: str = "",
    rank: int = 1,
) -> Outcome:
    """What becomes of the target. It lands on d100 ≤ skill + modifier − penalties − CED."""
    if refusal := allowed.weapon_refusal(rules, attacker, weapon) or allowed.refusal(rules, target, "hit"):
        raise refusal
    within(FIELDS["modifier"], modifier, -limits.MODIFIER, limits.MODIFIER)
    why = tidy(why, FIELDS["why"], limits.NAME_LENGTH)
    if target.dead:
        return strike(rules, target, blow, roller)
    if _needs_type(rules, target, blow):
        raise type_needed(rules, target)
    steps = list(_wielding(rules, attacker, target, weapon))
    if modifier:
        key = "weapon.modifier.explained" if why else "weapon.modifier.given"
        steps.append(
            step(rules, target, key, skill=skill, modifier=modifier, why=why, total=skill + modifier)
        )
    ced, penalty = armour.ced(rules, target, blow.column), attack_penalty(rules, attacker, weapon)
    chance = skill + modifier - penalty - ced
    roll = roll or roller.roll("attack", die(100))[0]
    key = "armour.attack.lands" if roll <= chance else "armour.attack.misses"
    steps += _defence(rules, target, blow.column)
    steps.append(
        step(rules, target, key, roll=roll, skill=skill + modifier, penalty=penalty, ced=ced, chance=chance)
    )
    if roll > chance:
        return target, steps
    struck, told = strike(rules, target, blow, roller, rank)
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


def _defence(rules: Rules, target: Character, kind: str | None) -> Iterator[Step]:
    parts = armour.ced_parts(rules, target, kind)
    if parts["shield"] != target.sheet.shield:
        yield step(rules, target, "weapon.shield.hanging", arm=target.sheet.shield_arm)
    for effect in (each for each in target.effects if each.ced):
        yield step(rules, target, "effect.bonus.ced", label=effect.name, ced=effect.ced)
    total, ced = sum(parts.values(), Fraction(0)), armour.ced(rules, target, kind)
    yield step(rules, target, "armour.ced.total", ced=total, **parts)
    if ced != total:
        conscious = health.state(rules, target) == "conscious"
        yield step(rules, target, "effect.helpless.exposed" if conscious else "armour.dodge.none", ced=ced)
