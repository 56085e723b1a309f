"""What a creature's traits change in a blow or an effect. The rules that they switch off check for them."""

from collections.abc import Iterator

from msgspec.structs import replace

from balafre.rules import bleeding, health
from balafre.rules.character import Character, Effect, Sheet
from balafre.rules.ruleset.model import WEAPON_TYPES, Rules
from balafre.rules.steps import Step, step


def taken(sheet: Sheet, kind: str | None, points: int) -> int:
    """What is left of a blow once armour has had its share, or of an effect's loss.

    >>> from fractions import Fraction
    >>> skeleton = Sheet("Squelette", 10, takes=(("piercing", Fraction(1, 2)),))
    >>> taken(skeleton, "piercing", 7), taken(skeleton, "blunt", 7)
    (3, 7)
    """
    factor = sheet.factor(kind)
    return points * factor.numerator // factor.denominator


def type_matters(sheet: Sheet) -> bool:
    return bool(sheet.takes) and len(set(map(sheet.factor, WEAPON_TYPES))) > 1


def loss_from(sheet: Sheet, effect: Effect, points: int) -> int:
    return taken(sheet, effect.type, points) if effect.type else points


def sears(sheet: Sheet, kind: str | None) -> bool:
    """Whether losing PV to that type stops the turn's regeneration."""
    return bool(sheet.regenerates) and sheet.factor(kind) > 1


def spared(rules: Rules, before: Character, after: Character) -> Iterator[Step]:
    """What a blow would also have done to ordinary flesh."""
    sheet = after.sheet
    if not (sheet.bloodless or sheet.painless or sheet.relentless) or health.cannot_live(rules, after):
        return
    flesh = replace(sheet, bloodless=False, painless=False, relentless=False)
    was, now = replace(before, sheet=flesh), replace(after, sheet=flesh)
    if sheet.bloodless and (
        bleeding.flows(rules, was) != bleeding.flows(rules, now)
        or health.conditions(rules, now) != health.conditions(rules, after)
    ):
        yield step(rules, after, "creature.bloodless.spared")
    if sheet.painless and health.penalties(rules, was) != health.penalties(rules, now):
        yield step(rules, after, "creature.painless.spared")
    shock = health.shock_limit(rules, now)
    if sheet.relentless and shock is not None and after.lost - before.lost >= shock:
        yield step(rules, after, "creature.relentless.spared")
