"""Staunching, healing, waking and rest. The source has none of this: all are house rules."""

from fractions import Fraction
from math import ceil

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.numbers import ZERO
from balafre.base.refusal import Refusal
from balafre.rules import allowed, health, pools, wounds
from balafre.rules.aftermath import conclude, must_be_storable
from balafre.rules.character import Character, Wound
from balafre.rules.dice import Dice, Roller, SeededRoller
from balafre.rules.ruleset.model import Grade, Rules
from balafre.rules.steps import Outcome, Step, step
from balafre.rules.terms import GRADE_NAMES


def staunch(rules: Rules, character: Character, location: str | None) -> Outcome:
    """Bandage one location, or all the injured ones."""
    allowed.require(rules, character, "staunch")
    injuries = character.injuries
    chosen = [key for key in injuries if not injuries[key].staunched and location in (None, key)]
    if not chosen:
        return character, [step(rules, character, "care.staunch.idle")]
    after = replace(
        character, injuries=injuries | {key: replace(injuries[key], staunched=True) for key in chosen}
    )
    return conclude(
        rules, character, after, [step(rules, after, "care.staunch.done", locations=list(chosen))]
    )


def heal(
    rules: Rules,
    character: Character,
    points: Fraction | Dice,
    location: str | None,
    roller: Roller | None = None,
    both: bool = False,
) -> Outcome:
    """Give PV back, up to the maximum: globally, to one pool, or to `both` as a blow takes them."""
    allowed.require(rules, character, "heal")
    if both and rules.edition == "wounds":
        raise Refusal("heal-both-wounds")
    if both and not location:
        raise Refusal(
            "minor-no-location" if character.sheet.minor else "heal-both-where", name=character.name
        )
    if location and rules.edition == "wounds":
        raise Refusal("heal-needs-wound")
    after, rolled, steps = character, list[Step](), list[Step]()
    if isinstance(points, Dice):
        formula, faces = str(points), (roller or SeededRoller(0)).roll("heal", points)
        points = Fraction(points.total(faces))
        if faces:
            rolled = [
                step(rules, after, "care.heal.rolled", formula=formula, faces=list(faces), points=points)
            ]
    if location:
        after, steps = pools.refill(rules, after, location, points, "care.heal")
    if location and both:
        factor = rules.zones[health.place_of(rules, after, location).zone].factor
        if after.lost and points:
            steps.append(
                step(rules, after, "care.both.factor", points=points, factor=factor, total=points * factor)
            )
        points *= factor
    if both or not location:
        after, told = health.regain(rules, after, points, "care.heal")
        steps += told
    must_be_storable(character, after, limits.TYPED_DENOMINATOR)
    return conclude(rules, character, after, rolled + (steps or [step(rules, character, "care.heal.idle")]))


def heal_wound(rules: Rules, character: Character, location: str, grade: Grade) -> Outcome:
    allowed.require(rules, character, "heal")
    if rules.edition == "pools":
        raise Refusal("heal-needs-points")
    if not character.injury(location).count(grade):
        place = health.place_of(rules, character, location)
        raise Refusal("no-such-wound", name=character.name, location=place, grade=GRADE_NAMES[grade])
    told = step(rules, character, "care.heal.wound", location=location, grade=grade)
    return conclude(rules, character, wounds.without_one(character, location, grade), [told])


def wake(rules: Rules, character: Character) -> Outcome:
    """End the unconsciousness that comes from a failed check."""
    allowed.require(rules, character, "wake")
    if not character.fainted:
        return character, [step(rules, character, "care.wake.idle")]
    steps = [step(rules, character, "care.wake.still-down")] if health.held_down(rules, character) else []
    return conclude(rules, character, replace(character, fainted=False), steps)


def rest(rules: Rules, character: Character, days: int) -> Outcome:
    """It ends the effects that have a duration, and ignores what they give."""
    allowed.require(rules, character, "rest")
    after, steps = health.regain(rules, character, rules.rest.hp_per_day * days, "care.rest")
    for location in character.injuries:
        if rules.edition == "pools":
            after, told = pools.refill(rules, after, location, rules.rest.pool_per_day * days, "care.rest")
        else:
            after, told = _age_wounds(rules, after, location, days)
        steps += told
    if not steps:
        unhurt = character.lost == ZERO and not character.injuries
        steps = [step(rules, character, "care.rest.idle" if unhurt else "care.rest.waiting")]
    steps += [
        step(rules, after, "effect.duration.ended", label=each.name) for each in after.effects if each.turns
    ]
    after = replace(after, effects=tuple(each for each in after.effects if not each.turns))
    return conclude(rules, character, after, steps)


def recovery_days(rules: Rules, character: Character) -> int | None:
    """The days of rest, once bandaged, after which nothing more would heal; `None` if rest is forbidden."""
    if character.dead or allowed.restless(rules, character):
        return None
    rates, days = rules.rest, [0]
    if rates.hp_per_day:
        days.append(ceil(character.lost / rates.hp_per_day))
    for location, injury in character.injuries.items():
        if rules.edition == "pools" and rates.pool_per_day:
            days.append(ceil(min(injury.lost, pools.size(rules, character, location)) / rates.pool_per_day))
        for wound in injury.wounds:
            if needed := closing_days(rules, wound.grade):
                days.append(max(1, needed - wound.days_rested))
    return max(days)


def needs_more_than_rest(rules: Rules, character: Character) -> bool:
    """Whether any rest would leave something: a lost limb, or a wound that only healing closes."""
    rates, injuries = rules.rest, character.injuries.values()
    return bool(
        character.maimed
        or (character.lost and not rates.hp_per_day)
        or (any(injury.lost for injury in injuries) and not rates.pool_per_day)
        or any(not closing_days(rules, wound.grade) for injury in injuries for wound in injury.wounds)
    )


def closing_days(rules: Rules, grade: Grade) -> int | None:
    rates = rules.rest
    return {"light": rates.light_days, "serious": rates.serious_days, "critical": rates.critical_days}[grade]


def _age_wounds(rules: Rules, character: Character, location: str, days: int) -> Outcome:
    """Days of rest add up from one rest to the next, for each wound."""
    injury, kept, steps = character.injury(location), [], []
    for wound in injury.wounds:
        needed = closing_days(rules, wound.grade)
        if needed is not None and wound.days_rested + days >= needed:
            steps.append(step(rules, character, "care.rest.closed", location=location, grade=wound.grade))
        else:
            kept.append(Wound(wound.grade, wound.days_rested + days))
    return character.with_injury(location, replace(injury, wounds=tuple(kept))), steps
