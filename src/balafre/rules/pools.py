"""Local damage in the pools edition."""

from fractions import Fraction

from msgspec.structs import replace

from balafre.rules import health
from balafre.rules.character import Character, Check
from balafre.rules.ruleset.model import Rules
from balafre.rules.steps import Outcome, step


def drain(rules: Rules, character: Character, location: str, points: int | Fraction) -> Outcome:
    """Take points from a pool, by a blow or by bleeding. A pool stops at 0."""
    left = health.pool_left(rules, character, location)
    taken = min(left, Fraction(points))
    injury = character.injury(location)
    drained = character.with_injury(location, replace(injury, lost=injury.lost + taken))
    key = "pools.loss.taken" if taken == points else "pools.floor.reached"
    size = health.pool(rules, character, location)
    values = {"points": points, "before": left, "after": left - taken, "pool": size}
    steps = [step(rules, character, key, location=location, **values)]
    if left and taken == left:
        drained = emptied(rules, drained, location)
    return drained, steps


def emptied(rules: Rules, character: Character, location: str) -> Character:
    """A pool has just reached 0. What the head zone does is derived, as it lasts only while it is at 0."""
    body = health.body_of(rules, character)
    zone = body.locations[location].zone
    if zone == "limb":
        return replace(character, maimed=tuple(sorted({*character.maimed, *body.with_parts_below(location)})))
    return character.owing(Check("constitution")) if zone == "trunk" else character
