"""Local damage in the wounds edition."""

from math import ceil, floor

from msgspec.structs import replace

from balafre.rules import health
from balafre.rules.character import Character, Wound
from balafre.rules.ruleset.model import Grade, Rules, Threshold, ZoneId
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
    score, zone = character.sheet.score, health.place_of(rules, character, location).zone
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
        scope += [key for key in health.body_of(rules, character).locations if key != location]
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
