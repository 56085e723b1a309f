"""Checks that the GM asks for. `checks.answer` answers them, with no consequence but the log's line."""

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import Named, fold, pick
from balafre.base.numbers import within
from balafre.base.refusal import Refusal
from balafre.rules import allowed, checks, health, sheets
from balafre.rules.character import Character, Check, body_of
from balafre.rules.ruleset.model import Rules
from balafre.rules.steps import Outcome, step
from balafre.rules.terms import CHECKS, FIELDS, MEANS

_ROLES = {"arms": "arm", "legs": "leg"}
_SCORES = {fold(word): key for key, name in CHECKS.items() for word in (key, name.fr, name.en, *name.aliases)}


def means(rules: Rules, character: Character) -> dict[str, Named]:
    """What this character can make a check with."""
    body = body_of(rules, character)
    whole = {key: name for key, name in MEANS.items() if key not in _ROLES or body.with_role(_ROLES[key])}
    return {**whole, **body.limbs}


def ask(
    rules: Rules,
    character: Character,
    label: str,
    skill: int | None = None,
    using: str | None = None,
    modifier: int = 0,
    *,
    armour_hinders: bool = True,
) -> Outcome:
    """The penalty is settled now: a later wound does not change it."""
    allowed.require(rules, character, "ask")
    within(FIELDS["modifier"], modifier, -limits.MODIFIER, limits.MODIFIER)
    check = Check("asked", label=sheets.label(label, FIELDS["label"]))
    using, limbs = _limbs(rules, character, using or "body")
    if skill is None and (score := _SCORES.get(fold(check.label))):
        suit, steps = checks.hampering(rules, character) if score == "spl" and armour_hinders else (0, [])
        hindrance = checks.hindrance(rules, character) + suit if score == "spl" else 0
        check = replace(check, penalty=hindrance - modifier, label=score, on_sheet=True)
        values = {"wounds": hindrance, "modifier": modifier, "penalty": check.penalty}
        steps.append(step(rules, character, "asked.score.due", label=score, **values))
    else:
        suffered = health.penalties(rules, character)
        values = {
            "general": suffered["general"],
            "physical": 0 if using == "mind" else suffered["physical"],
            "limbs": sum(suffered[limb] for limb in limbs),
        }
        skill = None if skill is None else sheets.check_field(rules, "skill", skill)
        check = replace(check, penalty=sum(values.values()) - modifier, skill=skill)
        values |= {"modifier": modifier, "penalty": check.penalty}
        steps = [step(rules, character, "asked.check.due", label=check.label, limb=using, **values)]
        places = body_of(rules, character).locations
        if parts := [part for part in health.lost_parts(rules, character) if places[part].limb in limbs]:
            steps.append(step(rules, character, "asked.check.disabled", locations=list(parts)))
    if (target := checks.target(character, check)) is None:
        steps.append(step(rules, character, "asked.check.open", label=check.label, penalty=check.penalty))
    else:
        values = {
            "score": target + check.penalty,
            "penalty": check.penalty,
            "die": checks.die_of(rules, check),
        }
        steps.append(step(rules, character, "asked.check.target", label=check.label, target=target, **values))
    return character.owing(check), steps


def _limbs(rules: Rules, character: Character, typed: str) -> tuple[str, list[str]]:
    """The id that was meant, and the limbs that it calls on."""
    body = body_of(rules, character)
    using = pick(typed, {**MEANS, **body.limbs}, FIELDS["means"])
    if using not in means(rules, character):
        raise Refusal("no-such-limbs", name=character.name, body=body, means=using)
    if using in _ROLES:
        return using, body.with_role(_ROLES[using])
    return using, [using] if using in body.limbs else []
