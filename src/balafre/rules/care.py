"""Staunching, healing and waking. The source has none of this: all are house rules."""

from fractions import Fraction

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.refusal import Refusal
from balafre.rules import allowed, attack, bleeding, health, pools, wounds
from balafre.rules.aftermath import conclude, must_be_storable
from balafre.rules.character import Character
from balafre.rules.dice import Dice, Roller, SeededRoller, die
from balafre.rules.ruleset.model import Grade, Rules
from balafre.rules.steps import Outcome, Step, step
from balafre.rules.terms import GRADE_NAMES


def staunch(rules: Rules, character: Character, location: str | None) -> Outcome:
    """Bandage one location, or all the injured ones."""
    allowed.require(rules, character, "staunch")
    after, steps = _bandaged(rules, character, location)
    return conclude(rules, character, after, steps or [step(rules, character, "care.staunch.idle")])


def _open(character: Character, location: str | None = None) -> list[str]:
    injuries = character.injuries
    return [key for key in injuries if not injuries[key].staunched and location in (None, key)]


def _bandaged(rules: Rules, character: Character, location: str | None) -> Outcome:
    if not (chosen := _open(character, location)):
        return character, []
    for key in chosen:
        character = character.with_bandage(key, True)
    return character, [step(rules, character, "care.staunch.done", locations=list(chosen))]


def worst_bleeding(rules: Rules, patient: Character) -> str | None:
    """The open injury that costs most global PV a turn; of several, the first in the body's table."""
    if flows := bleeding.flows(rules, patient):
        return max(flows, key=lambda key: flows[key].loss)
    unbandaged = _open(patient)
    return next((key for key in health.body_of(rules, patient).locations if key in unbandaged), None)


def first_aid_chance(rules: Rules, helper: Character) -> int | None:
    """The highest d100 that succeeds; `None` if the helper has no score, and so takes no roll."""
    skill = helper.sheet.first_aid
    return None if skill is None else skill - attack.attack_penalty(rules, helper)


def first_aid(
    rules: Rules,
    helper: Character,
    patient: Character,
    location: str | None,
    roller: Roller,
    roll: int | None = None,
) -> Outcome:
    """What becomes of the patient, who may be the helper: one location is bandaged, unless the roll fails."""
    if refusal := allowed.refusal(rules, patient, "staunch") or allowed.helper_refusal(
        rules, helper, "staunch"
    ):
        raise refusal
    location = location or worst_bleeding(rules, patient)
    if location is None or not _open(patient, location):
        return patient, [step(rules, patient, "care.staunch.idle")]
    skill, chance = helper.sheet.first_aid, first_aid_chance(rules, helper)
    tried = step(rules, patient, "care.aid.given", helper=helper.name)
    if skill is not None and chance is not None:
        roll = roll or roller.roll("first-aid", die(100))[0]
        values = {"skill": skill, "penalty": skill - chance, "chance": chance, "roll": roll}
        key = "care.aid.passed" if roll <= chance else "care.aid.failed"
        tried = step(rules, patient, key, helper=helper.name, location=location, **values)
        if roll > chance:
            return patient, [tried]
    after, steps = _bandaged(rules, patient, location)
    return conclude(rules, patient, after, [tried, *steps])


def _rolled(
    rules: Rules, character: Character, points: Fraction | Dice, roller: Roller | None
) -> tuple[Fraction, list[Step]]:
    if not isinstance(points, Dice):
        return points, []
    faces = (roller or SeededRoller(0)).roll("heal", points)
    total = Fraction(points.total(faces))
    told = step(rules, character, "care.heal.rolled", formula=str(points), faces=list(faces), points=total)
    return total, [told] if faces else []


def heal_everywhere(
    rules: Rules, character: Character, points: Fraction | Dice, roller: Roller | None = None
) -> Outcome:
    """A potion: so many global PV, as many to each pool, and a bandage on whatever is still hurt."""
    allowed.require(rules, character, "heal")
    points, rolled = _rolled(rules, character, points, roller)
    after, regained = health.regain(rules, character, points, "care.heal")
    after, refilled = pools.refill_all(rules, after, points, "care.potion")
    after, bandaged = _bandaged(rules, after, None)
    must_be_storable(character, after, limits.TYPED_DENOMINATOR)
    steps = regained + refilled + bandaged or [step(rules, character, "care.heal.idle")]
    return conclude(rules, character, after, rolled + steps)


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
    after, steps = character, list[Step]()
    points, rolled = _rolled(rules, character, points, roller)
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
