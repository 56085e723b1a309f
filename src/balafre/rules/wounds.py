"""Local damage in the wounds edition, in the rulebook's order. The examples are about Aude, of STÉ 60.

>>> from balafre.rules.character import Sheet
>>> from balafre.rules.ruleset.loading import preset
>>> rules, aude = preset("wounds"), Character(Sheet("Aude", 60))

A blow leaves a light, a serious or a critical wound, by its net damage.

>>> least_damage(rules, 60, "head"), least_damage(rules, 60, "limb")
((6, 21), (21, 42))
>>> [grade_of(rules, 60, "trunk", damage) for damage in (20, 21, 41, 42)]
['light', 'serious', 'serious', 'critical']

Four light wounds become one serious, and two serious one critical.

>>> hurt = aude
>>> for _ in range(5):
...     hurt, _ = inflict(rules, hurt, "abdomen", 1)
>>> [wound.grade for wound in hurt.injury("abdomen").wounds]
['serious', 'light']

Each wound's effect adds up, and so does the share of the location that it stands for.

>>> [effect.physical for _, effect in effects(rules, hurt)], str(share(rules, hurt, "abdomen"))
([40, 5], '5/8')
>>> conditions(rules, inflict(rules, aude, "head", 21)[0])
['coma']
>>> sorted(disabled(rules, inflict(rules, aude, "left-foot", 42)[0]))
['left-foot', 'left-shin', 'left-thigh']
"""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil, floor

from msgspec.structs import replace

from balafre.base.numbers import ONE, ZERO
from balafre.rules.character import Character, Wound, body_of, place_of
from balafre.rules.last_answer import remembered
from balafre.rules.ruleset.model import Condition, Grade, Location, Rules, Threshold, WoundEffect, ZoneId
from balafre.rules.steps import Outcome, step


def least_damage(rules: Rules, score: int, zone: ZoneId) -> tuple[int, int]:
    """The least net damage that makes a serious wound, and a critical one."""

    def least(threshold: Threshold) -> int:
        bound = threshold.points + threshold.per_score * score
        return max(1, floor(bound) + 1 if threshold.strict else ceil(bound))

    thresholds = rules.wounds.thresholds[zone]
    critical = least(thresholds.critical)
    return min(least(thresholds.serious), critical), critical


def grade_of(rules: Rules, score: int, zone: ZoneId, damage: int) -> Grade:
    serious, critical = least_damage(rules, score, zone)
    return "critical" if damage >= critical else "serious" if damage >= serious else "light"


def inflict(rules: Rules, character: Character, location: str, damage: int) -> Outcome:
    score, zone = character.sheet.score, place_of(rules, character, location).zone
    grade = grade_of(rules, score, zone, damage)
    serious, critical = least_damage(rules, score, zone)
    values = {"damage": damage, "serious": serious, "critical": critical}
    steps = [step(rules, character, "wounds.grade.dealt", location=location, grade=grade, **values)]
    character = _add(character, location, grade)
    cascade: list[tuple[Grade, int, Grade]] = [
        ("light", rules.wounds.light_per_serious, "serious"),
        ("serious", rules.wounds.serious_per_critical, "critical"),
    ]
    # Counted over the body, wounds leave the location just hit first, then the others in table order.
    scope = [location]
    if rules.settings.merging == "body":
        scope += [key for key in body_of(rules, character).locations if key != location]
    for lesser, needed, greater in cascade:
        while len(held := [at for at in scope for _ in range(character.injury(at).count(lesser))]) >= needed:
            for source in held[:needed]:
                character = without_one(character, source, lesser)
            character = _add(character, location, greater)
            key = f"wounds.merge.{greater}"
            steps.append(step(rules, character, key, location=location, count=needed))
    return character, steps


def _add(character: Character, location: str, grade: Grade) -> Character:
    injury = character.injury(location)
    return character.with_injury(location, replace(injury, wounds=(*injury.wounds, Wound(grade))))


def without_one(character: Character, location: str, grade: Grade) -> Character:
    """Remove the newest wound of that grade, which is the furthest from closing by itself."""
    injury = character.injury(location)
    newest = max(index for index, wound in enumerate(injury.wounds) if wound.grade == grade)
    kept = injury.wounds[:newest] + injury.wounds[newest + 1 :]
    return character.with_injury(location, replace(injury, wounds=kept))


def effects(rules: Rules, character: Character) -> Iterator[tuple[Location, WoundEffect]]:
    """What each wound does, and where."""
    for location, injury in character.injuries.items():
        for wound in injury.wounds:
            place = place_of(rules, character, location)
            if effect := rules.wounds.effects[place.effects].get(wound.grade):
                yield place, effect


@remembered
def conditions(rules: Rules, character: Character) -> list[Condition]:
    found = {effect.condition for _, effect in effects(rules, character) if effect.condition}
    return sorted(found - {"suffocating"} if character.sheet.bloodless else found)


def disabled(rules: Rules, character: Character) -> set[str]:
    """A critical wound on a limb disables the whole of it."""
    limbs = {place.limb for place, effect in effects(rules, character) if effect.disables and place.limb}
    return {part for limb in limbs for part in body_of(rules, character).parts_of(limb)}


def share(rules: Rules, character: Character, location: str) -> Fraction:
    shares = (rules.wounds.shares[wound.grade] for wound in character.injury(location).wounds)
    return min(ONE, sum(shares, ZERO))
