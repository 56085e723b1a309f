"""An attack: the attacker's skill against the target's CED, then the blow."""

from fractions import Fraction

from balafre.base.refusal import Refusal
from balafre.rules import armour, health
from balafre.rules.blow import Blow, strike, type_needed
from balafre.rules.character import Character
from balafre.rules.dice import Roller, die
from balafre.rules.ruleset.model import WEAPON_TYPES, Rules
from balafre.rules.steps import Outcome, step


def arm_penalty(rules: Rules, character: Character) -> int | None:
    """That of the better arm with no disabled part; `None` if there is no such arm.

    A body that has no arms bites or claws, at no limb's penalty.
    """
    arms = [key for key, limb in health.body_of(rules, character).limbs.items() if limb.role == "arm"]
    suffered, unusable = health.penalties(rules, character), health.unusable_limbs(rules, character)
    return min((suffered[arm] for arm in arms if arm not in unusable), default=None) if arms else 0


def unfit(rules: Rules, character: Character) -> Refusal | None:
    """Why the character is out of the fight, if they are."""
    if character.dead:
        return Refusal("is-dead", name=character.name)
    if health.state(rules, character) != "conscious":
        return Refusal("attacker-unconscious", name=character.name)
    if "suffocating" in health.conditions(rules, character):
        return Refusal("attacker-suffocating", name=character.name)
    if arm_penalty(rules, character) is None:
        return Refusal("attacker-armless", name=character.name)
    return None


def attack_penalty(rules: Rules, character: Character) -> int:
    suffered = health.penalties(rules, character)
    return suffered["general"] + suffered["physical"] + (arm_penalty(rules, character) or 0)


def attack(
    rules: Rules,
    attacker: Character,
    target: Character,
    skill: int,
    blow: Blow,
    roller: Roller,
    roll: int | None = None,
) -> Outcome:
    """What becomes of the target."""
    if refusal := unfit(rules, attacker):
        raise refusal
    if target.dead:
        return strike(rules, target, blow, roller)
    if blow.type is None and blow.meets_armour:
        deflections = {armour.deflection(rules, target, kind) for kind in WEAPON_TYPES}
        if len(deflections) > 1 or armour.type_matters(rules, target, blow.damage.highest):
            raise type_needed(rules, target)
    kind = (blow.type or WEAPON_TYPES[0]) if blow.meets_armour else None
    ced, penalty = armour.ced(rules, target, kind), attack_penalty(rules, attacker)
    chance = skill - penalty - ced
    roll = roll or roller.roll("attack", die(100))[0]
    parts: dict[str, int | Fraction] = {
        "spl": armour.suppleness(rules, target),
        "shield": target.sheet.shield,
        "bonus": target.sheet.ced_bonus,
        "deflection": armour.deflection(rules, target, kind),
    }
    key = "armour.attack.lands" if roll <= chance else "armour.attack.misses"
    steps = [
        step(rules, target, "armour.ced.total", ced=ced, **parts),
        step(rules, target, key, roll=roll, skill=skill, penalty=penalty, ced=ced, chance=chance),
    ]
    if roll > chance:
        return target, steps
    struck, told = strike(rules, target, blow, roller)
    return struck, steps + told
