"""One validator behind "may I?" and "do it": screens ask it, and each rule starts by it."""

from collections.abc import Callable
from typing import Literal

from balafre.base import limits
from balafre.base.refusal import Refusal
from balafre.rules import bleeding, health, weapons
from balafre.rules.character import BARE, NO_WEAPON, PIECES, SUIT, Character, Weapon, body_of, wear_key
from balafre.rules.ruleset.model import Rules
from balafre.rules.terms import FIELDS

# `attack` is done by the character; all the others are done to them.
Action = Literal[
    "attack", "hit", "finish", "check", "ask", "effect", "staunch", "heal", "wake", "rest", "repair"
]
_Bar = Callable[[Rules, Character], Refusal | None]


def refusal(rules: Rules, character: Character, action: Action) -> Refusal | None:
    """Why the action is refused now, whatever its particulars."""
    return next(filter(None, (bar(rules, character) for bar in _BARS[action])), None)


def require(rules: Rules, character: Character, action: Action) -> None:
    if found := refusal(rules, character, action):
        raise found


def offered(rules: Rules, character: Character) -> frozenset[Action]:
    """The actions that are allowed and have a point, which a screen offers."""
    has_a_point: dict[Action, object] = {
        "hit": not character.dead,
        "finish": not character.dead,
        "staunch": bleeding.flows(rules, character),
        "wake": character.fainted,
        "repair": any(map(character.wear.get, _worn(rules, character))),
    }
    return frozenset(
        action for action in _BARS if has_a_point.get(action, True) and not refusal(rules, character, action)
    )


def unfit(rules: Rules, character: Character) -> Refusal | None:
    """Why the character is out of the fight, if they are."""
    if found := _incapable(rules, character):
        return found
    held = weapons.carried(character.sheet) or (character.sheet.own_weapon,)
    if not any(weapons.can_hold(rules, character, weapon) for weapon in held):
        return _unusable(rules, character, weapons.default(character.sheet))
    return None


def weapon_refusal(rules: Rules, character: Character, weapon: Weapon) -> Refusal | None:
    """Why the character cannot attack with that weapon now."""
    if found := _off_stage(rules, character) or _incapable(rules, character):
        return found
    return None if weapons.can_hold(rules, character, weapon) else _unusable(rules, character, weapon)


def helper_refusal(rules: Rules, helper: Character, action: Literal["staunch", "heal"]) -> Refusal | None:
    """Why the character cannot give that care now. A bandage takes an arm that could attack."""
    if found := _dead(rules, helper) or _off_stage(rules, helper):
        return found
    if not health.can_act(rules, helper) or (action == "staunch" and _incapable(rules, helper)):
        return Refusal("helper-unable", name=helper.name)
    has_an_arm = body_of(rules, helper).arms() and weapons.can_hold(rules, helper, NO_WEAPON)
    return None if has_an_arm or action == "heal" else Refusal("helper-armless", name=helper.name)


def _unusable(rules: Rules, character: Character, weapon: Weapon) -> Refusal:
    if not weapon.name and weapon.hands == "either":
        return Refusal("attacker-armless", name=character.name)
    places, arms = body_of(rules, character).locations, weapons.arms_for(rules, character, weapon)
    parts = [places[part] for part in health.lost_parts(rules, character) if places[part].limb in arms]
    held = weapon.name or FIELDS["weapon"]
    return Refusal("weapon-unusable", name=character.name, weapon=held, hands=weapon.hands, parts=parts)


def _incapable(rules: Rules, character: Character) -> Refusal | None:
    if character.dead:
        return _dead(rules, character)
    if health.state(rules, character) != "conscious":
        return Refusal("attacker-unconscious", name=character.name)
    if "suffocating" in health.conditions(rules, character):
        return Refusal("attacker-suffocating", name=character.name)
    if binding := [effect.label for effect in character.effects if effect.helpless]:
        return Refusal("attacker-helpless", name=character.name, effects=binding)
    return None


def _dead(_: Rules, character: Character) -> Refusal | None:
    return (
        Refusal("is-dead", name=character.name, feminine=character.sheet.feminine) if character.dead else None
    )


def _off_stage(_: Rules, character: Character) -> Refusal | None:
    if not character.off_stage:
        return None
    return Refusal("off-stage", name=character.name, feminine=character.sheet.feminine)


def _no_check(_: Rules, character: Character) -> Refusal | None:
    return None if character.checks else Refusal("no-check", name=character.name)


def _cannot_be_asked(rules: Rules, character: Character) -> Refusal | None:
    if health.state(rules, character) != "conscious":
        return Refusal("asked-unconscious", name=character.name)
    if len(character.checks) >= limits.ASKED_CHECKS:
        return Refusal("too-many-checks", name=character.name, most=limits.ASKED_CHECKS)
    return None


def _cannot_wake(rules: Rules, character: Character) -> Refusal | None:
    held = not character.fainted and health.held_down(rules, character)
    return Refusal("cannot-wake", name=character.name) if held else None


def _cannot_rest(rules: Rules, character: Character) -> Refusal | None:
    if bleeding.flows(rules, character):
        return Refusal("rest-bleeding", names=[character.name])
    return restless(rules, character)


def restless(rules: Rules, character: Character) -> Refusal | None:
    """What forbids rest even once bandaged."""
    if "suffocating" in health.conditions(rules, character):
        return Refusal("rest-suffocating", name=character.name)
    if draining := [each.label for each in character.effects if each.lose and each.working_turns != 0]:
        return Refusal("rest-losing", name=character.name, effects=draining)
    return None


def _worn(rules: Rules, character: Character) -> list[str]:
    """The wear keys of the armour that is being worn."""
    rows = {slot: row for slot in (SUIT, *PIECES) if (row := getattr(character.sheet, slot)) and row != BARE}
    return [
        wear_key(slot, layer) for slot, row in rows.items() for layer in rules.armours[row].layers or (row,)
    ]


def _no_armour(rules: Rules, character: Character) -> Refusal | None:
    return None if _worn(rules, character) else Refusal("no-armour", name=character.name)


_BARS: dict[Action, tuple[_Bar, ...]] = {
    "attack": (_off_stage, unfit),
    "hit": (_off_stage,),
    "finish": (_off_stage,),
    "check": (_no_check,),
    "ask": (_dead, _cannot_be_asked),
    "effect": (_dead,),
    "staunch": (_dead,),
    "heal": (_dead,),
    "wake": (_dead, _cannot_wake),
    "rest": (_dead, _cannot_rest),
    "repair": (_no_armour,),
}
