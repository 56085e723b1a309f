"""Checks that wait on a character, and finishing blows on the helpless."""

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.numbers import within
from balafre.base.refusal import Refusal
from balafre.rules import health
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
    }[check.kind]
    return None if score is None else score - check.penalty


def answer(rules: Rules, character: Character, given: bool | int | None, roller: Roller) -> Outcome:
    """Answer the oldest check with pass or fail, a die rolled by hand, or `None` for an automatic roll."""
    if not character.checks:
        raise Refusal("no-check", name=character.name)
    check = character.checks[0]
    passed, told = _judge(rules, character, check, given, roller)
    after, steps = replace(character, checks=character.checks[1:]), [told]
    if check.kind in _DEADLY:
        after = replace(after, dead=not passed)
        steps.append(step(rules, after, f"{_DEADLY[check.kind]}.{'spared' if passed else 'dies'}"))
    elif not passed:
        after = replace(after, fainted=True)
        steps.append(step(rules, after, "check.faint.falls"))
    return conclude(rules, character, after, steps)


def _judge(
    rules: Rules, character: Character, check: Check, given: bool | int | None, roller: Roller
) -> tuple[bool, Step]:
    if isinstance(given, bool):
        key = "check.roll.declared-pass" if given else "check.roll.declared-fail"
        return given, step(rules, character, key, check=check.kind)
    highest, faces = target(character, check), rules.health.check_die
    if highest is None:
        raise Refusal("no-score", name=character.name, check=CHECKS[check.kind])
    roll = roller.roll("check", die(faces))[0] if given is None else given
    within(FIELDS["die"], roll, 1, faces)
    key = "check.roll.passed" if roll <= highest else "check.roll.failed"
    values = {"roll": roll, "die": faces, "score": highest + check.penalty, "penalty": check.penalty}
    return roll <= highest, step(rules, character, key, check=check.kind, target=highest, **values)


def finish(rules: Rules, character: Character, situation: str, penalty: int | None, blind: bool) -> Outcome:
    """`penalty` is in points, which the wounds edition counts as 5% each."""
    numbers = rules.helpless
    if situation == "bound":
        penalty = numbers.bound_penalty if penalty is None else penalty
        within(FIELDS["penalty"], penalty, *numbers.bound_range)
        penalty += numbers.blind_penalty if blind else 0
    within(FIELDS["penalty"], penalty or 0, -limits.MODIFIER, limits.MODIFIER)
    if character.dead:
        return character, [step(rules, character, "blow.dead.idle")]
    unconscious = health.state(rules, character) == "unconscious"
    if unconscious or situation in ("drugged", "tied"):
        key = "helpless.unconscious.dies" if unconscious else "helpless.defenceless.dies"
        return conclude(rules, character, replace(character, dead=True), [step(rules, character, key)])
    check = Check(
        "perception" if situation == "asleep" else "spl", (penalty or 0) * rules.health.check_per_point
    )
    return character.owing(check), [
        step(rules, character, f"{_DEADLY[check.kind]}.due", penalty=check.penalty)
    ]
