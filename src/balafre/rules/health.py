"""What follows from a character's losses, wounds and effects: PV, state, penalties, movement.

What differs between the editions comes from `pools` and `wounds`.
"""

from fractions import Fraction
from math import ceil, floor
from typing import Literal

from msgspec.structs import replace

from balafre.base.numbers import ONE, ZERO, multiple
from balafre.rules import pools, wounds
from balafre.rules.character import Character, body_of as body_of, place_of as place_of
from balafre.rules.last_answer import remembered
from balafre.rules.ruleset.model import Rules
from balafre.rules.steps import Outcome, step
from balafre.rules.wounds import conditions as conditions

State = Literal["conscious", "unconscious", "dead"]
PERCENT_PER_POINT = 5
LIMP = Fraction(1, 4)


def rounded(rules: Rules, value: Fraction) -> Fraction:
    if rules.settings.rounding == "exact":
        return value
    return Fraction(floor(value) if rules.settings.rounding == "down" else ceil(value))


def max_hp(rules: Rules, character: Character) -> Fraction:
    return rounded(rules, multiple(rules.health.hp_per_score, character.sheet.score))


@remembered
def hp(rules: Rules, character: Character) -> Fraction:
    return max_hp(rules, character) - character.lost


def death_limit(rules: Rules, character: Character) -> Fraction:
    sheet = character.sheet
    return ZERO if sheet.relentless else multiple(rules.health.death_per_score, -sheet.score)


def shock_limit(rules: Rules, character: Character) -> Fraction | None:
    """The global loss from which one blow calls for a Resistance check."""
    threshold = rules.settings.shock_threshold
    return None if threshold is None or character.sheet.relentless else threshold * character.sheet.score


def regain(rules: Rules, character: Character, points: Fraction, rule: str, **values: str) -> Outcome:
    """Give global PV back, up to the maximum."""
    given, before = min(points, character.lost), hp(rules, character)
    if not given:
        return character, []
    told = step(
        rules, character, f"{rule}.global", points=given, before=before, after=before + given, **values
    )
    return replace(character, lost=character.lost - given), [told]


def share(rules: Rules, character: Character, location: str) -> Fraction:
    """How much of the location is lost, from 0 to 1."""
    if location not in character.injuries:
        return ZERO
    return (pools.share if rules.edition == "pools" else wounds.share)(rules, character, location)


def parts_lost(rules: Rules, character: Character, location: str, parts: int) -> int:
    """Only completed halves, quarters and eighths count."""
    if rules.edition == "pools":
        return pools.parts_lost(rules, character, location, parts)
    lost = share(rules, character, location)
    return parts * lost.numerator // lost.denominator


def quarters(rules: Rules, character: Character, location: str) -> int:
    return parts_lost(rules, character, location, 4)


def effect_penalty(character: Character) -> int:
    return sum(effect.penalty for effect in character.effects)


@remembered
def penalties(rules: Rules, character: Character) -> dict[str, int]:
    """Percent, in parts that do not overlap: `general`, which counts effects, `physical`, then each limb."""
    total = dict.fromkeys(("general", "physical", *body_of(rules, character).limbs), 0)
    total["general"] = effect_penalty(character)
    if character.sheet.painless:
        return total
    for place, penalty, times in (
        pools.penalties(rules, character)
        if rules.edition == "pools"
        else ((place, effect, 1) for place, effect in wounds.effects(rules, character))
    ):
        total["general"] += penalty.general * times
        total["physical"] += penalty.physical * times
        if place.limb:
            total[place.limb] += penalty.limb * times
    return total


def action_costs(rules: Rules, character: Character) -> dict[str, int | None]:
    """The penalty on a `mental` action, a `physical` one, and one with each limb; `None` if barred."""
    suffered, lost = penalties(rules, character), lost_limbs(rules, character)
    acts = can_act(rules, character)
    moves = acts and "suffocating" not in conditions(rules, character)
    physical = suffered["general"] + suffered["physical"]
    costs = {"mental": suffered["general"] if acts else None, "physical": physical if moves else None}
    for limb in body_of(rules, character).limbs:
        costs[limb] = physical + suffered[limb] if moves and limb not in lost else None
    return costs


@remembered
def disabled(rules: Rules, character: Character) -> list[str]:
    """The limb locations that cannot be used."""
    return sorted(wounds.disabled(rules, character).union(character.maimed))


def lost_parts(rules: Rules, character: Character) -> list[str]:
    """The highest disabled part of each limb, in the body's order."""
    gone = disabled(rules, character)
    places = body_of(rules, character).locations if gone else {}
    return [key for key, place in places.items() if key in gone and place.below not in gone]


def unusable_limbs(rules: Rules, character: Character) -> set[str]:
    """The limbs with a disabled part, which hold neither weapon nor shield."""
    return {limb for part in disabled(rules, character) if (limb := place_of(rules, character, part).limb)}


def lost_limbs(rules: Rules, character: Character) -> set[str]:
    """The limbs whose topmost part is disabled. A lost foot or hand is not a lost limb."""
    places = (place_of(rules, character, part) for part in disabled(rules, character))
    return {place.limb for place in places if place.limb and place.below is None}


def movement(rules: Rules, character: Character) -> Fraction:
    """The part of their speed that the character keeps: at least a limp, while they have a leg."""
    gone = lost_limbs(rules, character)
    if gone and (legs := body_of(rules, character).with_role("leg")) and gone.issuperset(legs):
        return ZERO
    lost = quarters_of_speed_lost(rules, character)
    return max(LIMP, ONE - Fraction(lost, 4)) if lost else ONE


def quarters_of_speed_lost(rules: Rules, character: Character) -> int:
    body = body_of(rules, character)
    limbs = body.with_role("leg")
    hurt = [key for key in character.injuries if body.locations[key].limb in limbs]
    if not hurt or rules.settings.movement == "each-location":
        return sum(quarters(rules, character, key) for key in hurt)
    legs = {key: place for key, place in body.locations.items() if place.limb in limbs}
    weighted = sum(legs[key].pool * share(rules, character, key) for key in hurt)
    return floor(4 * weighted / sum((place.pool for place in legs.values()), ZERO))


@remembered
def held_down(rules: Rules, character: Character) -> bool:
    """Unconscious from a cause that waking does not end."""
    return (
        character.lost >= max_hp(rules, character)
        or pools.emptied_head(rules, character) is not None
        or "coma" in conditions(rules, character)
    )


def is_destroyed(rules: Rules, character: Character) -> bool:
    """What would leave another unconscious destroys the relentless."""
    return character.sheet.relentless and held_down(rules, character)


def cannot_live(rules: Rules, character: Character) -> bool:
    return hp(rules, character) <= death_limit(rules, character) or is_destroyed(rules, character)


@remembered
def state(rules: Rules, character: Character) -> State:
    if character.dead:
        return "dead"
    return "unconscious" if character.fainted or held_down(rules, character) else "conscious"


@remembered
def can_act(rules: Rules, character: Character) -> bool:
    """Conscious, and not helpless. Only they take their go, and dodge."""
    return state(rules, character) == "conscious" and not any(each.helpless for each in character.effects)
