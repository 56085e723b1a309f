"""The points at which things happen to one character, worked out for a sheet of paper."""

from fractions import Fraction

from balafre.rules import bleeding, health, pools
from balafre.rules.character import Character, Injury, Sheet, Wound
from balafre.rules.ruleset.model import Grade, Rules


def quarter_marks(rules: Rules, character: Character, location: str) -> list[Fraction]:
    """What is left of the pool once one, two and three quarters are lost."""
    pool = pools.size(rules, character, location)
    return [pool * left / 4 for left in (3, 2, 1)]


def loss_per_bleeding_point(rules: Rules, character: Character, location: str) -> Fraction | None:
    steps, _ = bleeding.draft(rules, health.place_of(rules, character, location).zone)
    return pools.size(rules, character, location) / steps if steps else None


def bleeding_from(rules: Rules, sheet: Sheet, location: str, grade: Grade, count: int) -> Fraction:
    """Global PV a turn from those wounds alone, before any rounding."""
    wounded = Character(sheet, injuries={location: Injury(wounds=(Wound(grade),) * count)})
    return sum((flow.loss for flow in bleeding.flows(rules, wounded).values()), Fraction(0))
