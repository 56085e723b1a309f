"""A blow's particulars, from the words and numbers that a GM types."""

from fractions import Fraction

from balafre.base import limits
from balafre.base.names import pick
from balafre.base.numbers import parse_number, parse_whole, within
from balafre.base.refusal import Refusal
from balafre.rules import health
from balafre.rules.blow import NOWHERE, Blow
from balafre.rules.character import Character
from balafre.rules.dice import Dice, parse_dice
from balafre.rules.ruleset.model import Rules
from balafre.rules.terms import ANSWERS, DAMAGE_TYPES, FIELDS, NONE


def _is_number(typed: str) -> bool:
    return typed.strip().lstrip("+-−")[:1].isdigit()


def face(typed: str | int) -> int:
    """A die's face. A d100 showing 00 is 100."""
    if isinstance(typed, int):
        return typed
    return 100 if typed.strip() == "00" else parse_whole(typed)


def d100(typed: str | int) -> int:
    roll = face(typed)
    within("d100", roll, 1, 100)
    return roll


def landing_place(rules: Rules, target: Character, typed: str | int | None) -> str | int | None:
    """A location, a d100, or nowhere."""
    if typed is None:
        return None
    if isinstance(typed, int) or _is_number(typed):
        return d100(typed)
    return pick(typed, health.body_of(rules, target).locations | {NOWHERE: NONE}, FIELDS["location"])


def aimed_place(rules: Rules, target: Character, typed: str) -> str:
    """A location of the target's body, even a minor's."""
    if _is_number(typed):
        raise Refusal("aim-is-a-die", typed=typed)
    return pick(typed, health.body_of(rules, target).locations, FIELDS["location"])


def location(rules: Rules, character: Character, typed: str) -> str:
    """A location that care or an overruling applies to."""
    if character.sheet.minor:
        raise Refusal("minor-no-location", name=character.name)
    body = health.body_of(rules, character)
    return body.at(d100(typed)) if _is_number(typed) else pick(typed, body.locations, FIELDS["location"])


def blow(
    rules: Rules,
    target: Character,
    damage: str | int,
    kind: str | None,
    at: str | int | None,
    ignore_armour: bool = False,
    *,
    aim: str | None = None,
    effect: str | None = None,
) -> Blow:
    if aim is not None and at is not None:
        raise Refusal("aim-and-at")
    kind = None if kind is None else pick(kind, DAMAGE_TYPES, FIELDS["type"])
    place = landing_place(rules, target, at) if aim is None else aimed_place(rules, target, aim)
    return Blow(parse_dice(str(damage)), kind, place, ignore_armour, aim is not None, effect)


def check_answer(typed: str | int) -> str | int:
    """`pass`, `fail`, `roll`, or the face of a die."""
    if isinstance(typed, int) or _is_number(typed):
        return face(typed)
    return pick(typed, ANSWERS, FIELDS["answer"])


def healing(typed: str | float) -> Fraction | Dice:
    """A plain number or fraction stays exact; anything else is dice."""
    text = str(typed)
    try:
        points = parse_number("/".join(part.strip() for part in text.split("/")))
    except Refusal:
        if not any(mark in text.lower() for mark in "d+-−*x×/÷()"):
            raise
        return parse_dice(text)
    within(FIELDS["hp"], points, 0, limits.DAMAGE)
    return points
