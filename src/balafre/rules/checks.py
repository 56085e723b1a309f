"""Checks that wait on a character, and finishing blows on the helpless."""

from fractions import Fraction
from math import trunc

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.numbers import within
from balafre.base.refusal import Refusal, located
from balafre.rules import allowed, effects, health
from balafre.rules.aftermath import conclude
from balafre.rules.character import Character, Check
from balafre.rules.dice import Roller, die
from balafre.rules.ruleset.model import Rules
from balafre.rules.steps import Outcome, Step, step
from balafre.rules.terms import CHECKS, FIELDS

_DEADLY = {"perception": "helpless.asleep", "spl": "helpless.bound"}


def target(character: Character, check: Check) -> int | None:
    """The highest die that passes; `None` where the sheet lacks the score."""
    sheet = character.sheet
    score = {
        "resistance": sheet.score if sheet.resistance is None else sheet.resistance,
        "constitution": sheet.score,
        "perception": sheet.perception,
        "spl": sheet.spl,
        "asked": check.skill,
    }[check.label if check.on_sheet else check.kind]
    return None if score is None else score - check.penalty


def die_of(rules: Rules, check: Check) -> int:
    """A skill is a percentage in both editions; a score is rolled on the edition's die."""
    return 100 if check.kind == "asked" and not check.on_sheet else rules.health.check_die


def hindrance(rules: Rules, character: Character) -> int:
    """What the general and physical penalties take off an SPL check, in whole points, on the check die."""
    suffered = health.penalties(rules, character)
    points = trunc(Fraction(suffered["general"] + suffered["physical"], health.PERCENT_PER_POINT))
    return points * rules.health.check_per_point


def hampering(rules: Rules, character: Character) -> tuple[int, list[Step]]:
    """What the suit's SPL takes off an SPL check, on the check die, and the step that says so."""
    armour = character.sheet.armour
    if not armour or not (spl := rules.armours[armour].spl):
        return 0, []
    penalty = -spl * rules.health.check_per_point
    return penalty, [step(rules, character, "check.hampered.suit", armour=armour, spl=spl, penalty=penalty)]


def answer(
    rules: Rules, character: Character, given: bool | int | None, roller: Roller, *, ends_sleep: bool = True
) -> Outcome:
    """Answer the oldest check with pass or fail, a die rolled by hand, or `None` for an automatic roll."""
    allowed.require(rules, character, "check")
    check = character.checks[0]
    passed, told = _judge(rules, character, check, given, roller)
    after, steps = replace(character, checks=character.checks[1:]), [told]
    if check.kind in _DEADLY:
        after = replace(after, dead=not passed)
        steps.append(step(rules, after, f"{_DEADLY[check.kind]}.{'spared' if passed else 'dies'}"))
        if passed and check.kind == "perception" and ends_sleep:
            after, woken = effects.without_sleep(rules, after)
            steps += woken
    elif not passed and check.kind != "asked":
        after = replace(after, fainted=True)
        steps.append(step(rules, after, "check.faint.falls"))
    return conclude(rules, character, after, steps)


def _judge(
    rules: Rules, character: Character, check: Check, given: bool | int | None, roller: Roller
) -> tuple[bool, Step]:
    asked = check.kind == "asked"
    rule, named = ("asked.check", {"label": check.label}) if asked else ("check.roll", {"check": check.kind})
    if isinstance(given, bool):
        return given, step(rules, character, f"{rule}.declared-{'pass' if given else 'fail'}", **named)
    highest, faces = target(character, check), die_of(rules, check)
    if highest is None and asked and not check.on_sheet:
        raise Refusal("no-skill", name=character.name, label=check.label)
    if highest is None:
        raise Refusal("no-score", name=character.name, check=CHECKS[check.label or check.kind])
    roll = roller.roll("check", die(faces))[0] if given is None else given
    within(FIELDS["die"], roll, 1, faces)
    key = f"{rule}.{'passed' if roll <= highest else 'failed'}"
    values = {"roll": roll, "die": faces, "score": highest + check.penalty, "penalty": check.penalty}
    return roll <= highest, step(rules, character, key, **named, target=highest, **values)


def finish(
    rules: Rules,
    character: Character,
    situation: str,
    penalty: int | None,
    blind: bool,
    *,
    armour_hinders: bool = True,
) -> Outcome:
    """`penalty` is in points, which the wounds edition counts as 5% each."""
    allowed.require(rules, character, "finish")
    numbers = rules.helpless
    if situation == "bound":
        penalty = numbers.bound_penalty if penalty is None else penalty
        low, high = numbers.bound_range
        with located("bound-penalty", low=low, high=high):
            within(FIELDS["penalty"], penalty, low, high)
        penalty += numbers.blind_penalty if blind else 0
    within(FIELDS["penalty"], penalty or 0, -limits.MODIFIER, limits.MODIFIER)
    if character.dead:
        return character, [step(rules, character, "blow.dead.idle")]
    unconscious = health.state(rules, character) == "unconscious"
    if situation == "unconscious" and not unconscious:
        raise Refusal("finish-conscious", name=character.name, feminine=character.sheet.feminine)
    if unconscious or situation in ("drugged", "tied"):
        key = "helpless.unconscious.dies" if unconscious else "helpless.defenceless.dies"
        return conclude(rules, character, replace(character, dead=True), [step(rules, character, key)])
    given = (penalty or 0) * rules.health.check_per_point
    wounds = hindrance(rules, character) if situation == "bound" else 0
    suit, steps = hampering(rules, character) if situation == "bound" and armour_hinders else (0, [])
    check = Check("perception" if situation == "asleep" else "spl", given + wounds + suit)
    steps.append(step(rules, character, f"{_DEADLY[check.kind]}.due", penalty=check.penalty))
    if wounds:
        values = {"given": given, "wounds": wounds, "penalty": given + wounds}
        steps.insert(0, step(rules, character, "helpless.bound.hindered", **values))
    return character.owing(check), steps
