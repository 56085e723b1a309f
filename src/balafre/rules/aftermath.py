"""The end of every rule: settle who lives and who owes a check, and say what has changed."""

from collections.abc import Iterator

from msgspec.structs import replace

from balafre.rules import bleeding, health
from balafre.rules.character import Character
from balafre.rules.ruleset.model import Rules
from balafre.rules.steps import Outcome, Step, step


def settle(rules: Rules, character: Character) -> Character:
    if health.hp(rules, character) <= health.death_limit(rules, character):
        character = replace(character, dead=True)
    if character.checks and health.state(rules, character) != "conscious":
        character = replace(character, checks=())
    if character.turns_suffocating and "suffocating" not in health.conditions(rules, character):
        character = replace(character, turns_suffocating=0)
    return character


def conclude(rules: Rules, before: Character, after: Character, steps: list[Step]) -> Outcome:
    """`steps` told how `before` became `after`; add all that follows from it."""
    settled = settle(rules, after)
    if settled == before:
        return settled, steps
    steps = [*steps, *([] if settled.dead else _impairments(rules, before, settled))]
    steps += _state(rules, before, settled)
    if before.checks and after.checks and not settled.checks:
        steps.append(step(rules, settled, "check.lapse.dropped"))
    for check in settled.checks[len(before.checks) :]:
        if check.kind == "constitution":
            steps.append(step(rules, settled, "pools.trunk.due", target=settled.sheet.score))
    return settled, [*steps, *_outlook(rules, before, settled)]


def _impairments(rules: Rules, before: Character, after: Character) -> Iterator[Step]:
    had = health.penalties(rules, before)
    for part, percent in health.penalties(rules, after).items():
        if percent != had.get(part, 0):
            form = part if part in ("general", "physical") else "limb"
            yield step(rules, after, f"{rules.edition}.penalty.{form}", limb=part, percent=percent)
    if (speed := health.movement(rules, after)) != health.movement(rules, before):
        yield step(rules, after, "body.movement.now", percent=100 * speed)
    gone = set(health.disabled(rules, after)) - set(health.disabled(rules, before))
    if parts := [key for key in health.body_of(rules, after).locations if key in gone]:
        key = "pools.limb.disabled" if rules.edition == "pools" else "wounds.critical.disabled"
        yield step(rules, after, key, locations=list(parts))
    for condition in health.conditions(rules, after):
        if condition not in health.conditions(rules, before):
            yield step(rules, after, f"wounds.critical.{condition}")


def _state(rules: Rules, before: Character, after: Character) -> Iterator[Step]:
    was, now = health.state(rules, before), health.state(rules, after)
    hp, limit = health.hp(rules, after), health.death_limit(rules, after)
    if was == now:
        return
    if now == "dead" and hp <= limit:
        yield step(rules, after, "health.death.dies", hp=hp, limit=limit)
    elif now == "unconscious" and hp <= 0:
        yield step(rules, after, "health.down.falls", hp=hp)
    elif now == "unconscious" and (location := health.emptied_head(rules, after)):
        yield step(rules, after, "pools.head.falls", location=location)
    elif now == "conscious":
        yield step(rules, after, "care.wake.conscious")


def _outlook(rules: Rules, before: Character, after: Character) -> Iterator[Step]:
    if after.dead or (after.lost, after.injuries) == (before.lost, before.injuries):
        return
    turns, rate = bleeding.dies_in(rules, after), bleeding.rate(rules, after)
    if turns is not None:
        form = "countdown" if rate else "deadline"
        yield step(rules, after, f"bleeding.course.{form}", rate=rate, turns=turns)
    elif bleeding.flows(rules, before) and not bleeding.flows(rules, after):
        yield step(rules, after, "bleeding.course.stopped")


def end_turns(rules: Rules, character: Character, turns: int) -> Outcome:
    bled, steps = bleeding.bleed(rules, character, turns)
    return conclude(rules, character, bled, steps) if steps else (character, [])
