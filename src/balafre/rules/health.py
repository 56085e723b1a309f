"""What follows from a character's losses and wounds: PV, state, penalties, movement."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil, floor
from typing import Literal

from balafre.base.numbers import ONE, ZERO
from balafre.rules.character import Character
from balafre.rules.ruleset.model import Body, Condition, Location, Penalty, Rules, WoundEffect

State = Literal["conscious", "unconscious", "dead"]
PERCENT_PER_POINT = 5


def rounded(rules: Rules, value: Fraction) -> Fraction:
    if rules.settings.rounding == "exact":
        return value
    return Fraction(floor(value) if rules.settings.rounding == "down" else ceil(value))


def body_of(rules: Rules, character: Character) -> Body:
    return rules.bodies[character.sheet.body]


def place_of(rules: Rules, character: Character, location: str) -> Location:
    return body_of(rules, character).locations[location]


def max_hp(rules: Rules, character: Character) -> Fraction:
    return rounded(rules, rules.health.hp_per_score * character.sheet.score)


def hp(rules: Rules, character: Character) -> Fraction:
    return max_hp(rules, character) - character.lost


def death_limit(rules: Rules, character: Character) -> Fraction:
    return -rules.health.death_per_score * character.sheet.score


def shock_limit(rules: Rules, character: Character) -> Fraction | None:
    """The global loss from which one blow calls for a Resistance check."""
    threshold = rules.settings.shock_threshold
    return None if threshold is None else threshold * character.sheet.score


def pool(rules: Rules, character: Character, location: str) -> Fraction:
    return place_of(rules, character, location).pool * character.sheet.score


def pool_left(rules: Rules, character: Character, location: str) -> Fraction:
    return max(ZERO, pool(rules, character, location) - character.injury(location).lost)


def share(rules: Rules, character: Character, location: str) -> Fraction:
    """How much of the location is lost, from 0 to 1."""
    injury = character.injuries.get(location)
    if injury is None:
        return ZERO
    if rules.edition == "pools":
        # Lost over the pool, in whole numbers: nearly every rule asks this of every injury.
        lost, size = injury.lost, place_of(rules, character, location).pool
        whole = lost.denominator * size.numerator * character.sheet.score
        return Fraction(min(lost.numerator * size.denominator, whole), whole)
    return min(ONE, sum((rules.wounds.shares[wound.grade] for wound in injury.wounds), ZERO))


def parts_lost(rules: Rules, character: Character, location: str, parts: int) -> int:
    """Only completed halves, quarters and eighths count."""
    lost = share(rules, character, location)
    return parts * lost.numerator // lost.denominator


def quarters(rules: Rules, character: Character, location: str) -> int:
    return parts_lost(rules, character, location, 4)


def _wound_effects(rules: Rules, character: Character) -> Iterator[tuple[Location, WoundEffect]]:
    for location, injury in character.injuries.items():
        place = place_of(rules, character, location)
        for wound in injury.wounds:
            if effect := rules.wounds.effects[place.effects].get(wound.grade):
                yield place, effect


def penalties(rules: Rules, character: Character) -> dict[str, int]:
    """Percent, in parts that do not overlap: `general`, `physical`, then each limb."""
    suffered: list[tuple[Location, Penalty, int]] = []
    if rules.edition == "pools":
        for location in character.injuries:
            place = place_of(rules, character, location)
            per_quarter = rules.pools.penalty_per_quarter[place.zone]
            suffered.append((place, per_quarter, quarters(rules, character, location)))
    suffered += [(place, effect, 1) for place, effect in _wound_effects(rules, character)]
    total = dict.fromkeys(("general", "physical", *body_of(rules, character).limbs), 0)
    for place, penalty, times in suffered:
        total["general"] += penalty.general * times
        total["physical"] += penalty.physical * times
        if place.limb:
            total[place.limb] += penalty.limb * times
    return total


def conditions(rules: Rules, character: Character) -> list[Condition]:
    return sorted({effect.condition for _, effect in _wound_effects(rules, character) if effect.condition})


def disabled(rules: Rules, character: Character) -> list[str]:
    """The limb locations that cannot be used."""
    parts = set(character.maimed)
    for place, effect in _wound_effects(rules, character):
        if effect.disables and place.limb:
            parts.update(body_of(rules, character).parts_of(place.limb))
    return sorted(parts)


def unusable_limbs(rules: Rules, character: Character) -> set[str]:
    """The limbs with a disabled part."""
    return {limb for part in disabled(rules, character) if (limb := place_of(rules, character, part).limb)}


def movement(rules: Rules, character: Character) -> Fraction:
    """The part of their speed that the character keeps."""
    body = body_of(rules, character)
    legs = {key: at for key, at in body.locations.items() if at.limb and body.limbs[at.limb].role == "leg"}
    hurt = [key for key in character.injuries if key in legs]
    if not hurt:
        return ONE
    if rules.settings.movement == "each-location":
        lost = sum(quarters(rules, character, key) for key in hurt)
    else:
        weighted = sum(legs[key].pool * share(rules, character, key) for key in hurt)
        lost = floor(4 * weighted / sum((place.pool for place in legs.values()), ZERO))
    return max(ZERO, ONE - Fraction(lost, 4))


def emptied_head(rules: Rules, character: Character) -> str | None:
    """A pool of the head zone that is at 0, if there is one."""
    if rules.edition == "pools":
        for key in character.injuries:
            if place_of(rules, character, key).zone == "head" and not pool_left(rules, character, key):
                return key
    return None


def held_down(rules: Rules, character: Character) -> bool:
    """Unconscious from a cause that waking does not end."""
    return (
        hp(rules, character) <= 0
        or emptied_head(rules, character) is not None
        or "coma" in conditions(rules, character)
    )


def state(rules: Rules, character: Character) -> State:
    if character.dead:
        return "dead"
    return "unconscious" if character.fainted or held_down(rules, character) else "conscious"
