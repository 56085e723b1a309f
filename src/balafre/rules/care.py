"""Staunching, healing, waking and rest. The source has none of this: all are house rules."""

from fractions import Fraction

from msgspec.structs import replace

from balafre.base.numbers import ZERO
from balafre.base.refusal import Refusal
from balafre.rules import bleeding, health, wounds
from balafre.rules.aftermath import conclude
from balafre.rules.character import Character, Wound
from balafre.rules.ruleset.model import Grade, Rules
from balafre.rules.steps import Outcome, step
from balafre.rules.terms import GRADE_NAMES


def _must_live(character: Character) -> None:
    if character.dead:
        raise Refusal("is-dead", name=character.name)


def staunch(rules: Rules, character: Character, location: str | None) -> Outcome:
    """Bandage one location, or all the injured ones."""
    _must_live(character)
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


def heal(rules: Rules, character: Character, points: Fraction, location: str | None) -> Outcome:
    """Give PV back, globally or to one pool, up to the maximum."""
    _must_live(character)
    if location and rules.edition == "wounds":
        raise Refusal("heal-needs-wound")
    after, steps = (
        _mend_pool(rules, character, location, points) if location else _mend(rules, character, points)
    )
    return conclude(rules, character, after, steps or [step(rules, character, "care.heal.idle")])


def _mend(rules: Rules, character: Character, points: Fraction, rule: str = "care.heal") -> Outcome:
    given, before = min(points, character.lost), health.hp(rules, character)
    if not given:
        return character, []
    told = step(rules, character, f"{rule}.global", points=given, before=before, after=before + given)
    return replace(character, lost=character.lost - given), [told]


def _mend_pool(
    rules: Rules, character: Character, location: str, points: Fraction, rule: str = "care.heal"
) -> Outcome:
    size, before = health.pool(rules, character, location), health.pool_left(rules, character, location)
    after = min(size, before + points)
    if after == before:
        return character, []
    healed = character.with_injury(location, replace(character.injury(location), lost=size - after))
    values = {"before": before, "after": after, "pool": size}
    return healed, [step(rules, character, f"{rule}.pool", location=location, **values)]


def heal_wound(rules: Rules, character: Character, location: str, grade: Grade) -> Outcome:
    _must_live(character)
    if rules.edition == "pools":
        raise Refusal("heal-needs-points")
    if not character.injury(location).count(grade):
        place = health.place_of(rules, character, location)
        raise Refusal("no-such-wound", name=character.name, location=place, grade=GRADE_NAMES[grade])
    told = step(rules, character, "care.heal.wound", location=location, grade=grade)
    return conclude(rules, character, wounds.without_one(character, location, grade), [told])


def wake(rules: Rules, character: Character) -> Outcome:
    """End the unconsciousness that comes from a failed check."""
    _must_live(character)
    held = health.held_down(rules, character)
    if not character.fainted:
        if held:
            raise Refusal("cannot-wake", name=character.name)
        return character, [step(rules, character, "care.wake.idle")]
    steps = [step(rules, character, "care.wake.still-down")] if held else []
    return conclude(rules, character, replace(character, fainted=False), steps)


def rest(rules: Rules, character: Character, days: int) -> Outcome:
    _must_live(character)
    if bleeding.flows(rules, character):
        raise Refusal("rest-bleeding", names=[character.name])
    if bleeding.breath_left(rules, character):
        raise Refusal("rest-suffocating", name=character.name)
    after, steps = _mend(rules, character, rules.rest.hp_per_day * days, "care.rest")
    for location in character.injuries:
        if rules.edition == "pools":
            after, told = _mend_pool(rules, after, location, rules.rest.pool_per_day * days, "care.rest")
        else:
            after, told = _age_wounds(rules, after, location, days)
        steps += told
    if not steps:
        unhurt = character.lost == ZERO and not character.injuries
        steps = [step(rules, character, "care.rest.idle" if unhurt else "care.rest.waiting")]
    return conclude(rules, character, after, steps)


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
