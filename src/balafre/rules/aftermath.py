"""The end of every rule: settle who lives and who owes a check, and say what has changed."""

from collections.abc import Iterator

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.refusal import Refusal
from balafre.rules import bleeding, countdown, health, pools
from balafre.rules.character import Character
from balafre.rules.ruleset.model import Rules
from balafre.rules.steps import Outcome, Step, step


def settle(rules: Rules, character: Character) -> Character:
    if health.cannot_live(rules, character):
        character = replace(character, dead=True)
    if character.seared and (character.dead or not character.sheet.regenerates):
        character = replace(character, seared=False)
    if character.checks and character.sheet.relentless:
        owed = tuple(each for each in character.checks if each.kind not in ("resistance", "constitution"))
        character = replace(character, checks=owed)
    if character.dead and character.effects:
        character = replace(character, effects=())
    if character.checks and health.state(rules, character) != "conscious":
        character = replace(character, checks=())
    if character.turns_suffocating and "suffocating" not in health.conditions(rules, character):
        character = replace(character, turns_suffocating=0)
    return character


def must_be_storable(before: Character, after: Character, denominator: int = limits.DENOMINATOR) -> None:
    """Exact PV grow finer with each unlike fraction, and what is written must be read again."""

    def finest(character: Character) -> int:
        return max(
            [character.lost.denominator, *(each.lost.denominator for each in character.injuries.values())]
        )

    if denominator < finest(after) > finest(before):
        raise Refusal("too-fine", name=before.name)


def conclude(
    rules: Rules, before: Character, after: Character, steps: list[Step], was: Rules | None = None
) -> Outcome:
    """`steps` told how `before` became `after`; add all that follows. `was` are rules that just ended."""
    settled = settle(rules, after)
    if settled == before and was is None:
        return settled, steps
    must_be_storable(before, settled)
    steps = [*steps, *([] if settled.dead else _impairments(was or rules, before, rules, settled))]
    steps += _state(was or rules, before, rules, settled)
    if before.checks and after.checks and not settled.checks:
        steps.append(step(rules, settled, "check.lapse.dropped"))
    if settled.dead and before.effects:
        steps.append(step(rules, settled, "effect.duration.death"))
    for check in settled.checks[len(before.checks) :]:
        if check.kind == "constitution":
            steps.append(step(rules, settled, "pools.trunk.due", target=settled.sheet.score))
    return settled, [*steps, *_outlook(rules, before, settled)]


def _impairments(was: Rules, before: Character, rules: Rules, after: Character) -> Iterator[Step]:
    had, by_effects = (
        health.penalties(was, before),
        health.effect_penalty(before) or health.effect_penalty(after),
    )
    for part, percent in health.penalties(rules, after).items():
        if percent != had.get(part, 0):
            form = part if part in ("general", "physical") else "limb"
            rule = "effect" if by_effects and part == "general" else rules.edition
            yield step(rules, after, f"{rule}.penalty.{form}", limb=part, percent=percent)
    if (speed := health.movement(rules, after)) != health.movement(was, before):
        limps = speed and health.quarters_of_speed_lost(rules, after) > 3
        yield step(rules, after, "body.limp.now" if limps else "body.movement.now", percent=100 * speed)
    gone = set(health.disabled(rules, after)) - set(health.disabled(was, before))
    if parts := [key for key in health.body_of(rules, after).locations if key in gone]:
        key = "pools.limb.disabled" if rules.edition == "pools" else "wounds.critical.disabled"
        yield step(rules, after, key, locations=list(parts))
    mended = [part for part in after.maimed if after.injury(part).lost < before.injury(part).lost]
    if parts := [
        key for key in health.body_of(rules, after).with_parts_below(*mended) if key in after.maimed
    ]:
        yield step(rules, after, "pools.limb.still", locations=list(parts))
    for condition in health.conditions(rules, after):
        if condition not in health.conditions(was, before):
            yield step(rules, after, f"wounds.critical.{condition}")


def _state(was: Rules, before: Character, rules: Rules, after: Character) -> Iterator[Step]:
    then, now = health.state(was, before), health.state(rules, after)
    hp, limit = health.hp(rules, after), health.death_limit(rules, after)
    if then == now:
        if now == "dead" and (_is_otherwise_hurt(before, after) or before.sheet.score != after.sheet.score):
            yield step(rules, after, "gm.overrule.still-dead")
    elif now == "dead" and health.is_destroyed(rules, after):
        yield step(rules, after, "creature.relentless.destroyed", hp=hp)
    elif now == "dead" and hp <= limit:
        yield step(rules, after, "health.death.dies", hp=hp, limit=limit)
    elif now == "unconscious" and hp <= 0:
        yield step(rules, after, "health.down.falls", hp=hp)
    elif now == "unconscious" and (location := pools.emptied_head(rules, after)):
        yield step(rules, after, "pools.head.falls", location=location)
    elif now == "conscious":
        yield step(rules, after, "care.wake.conscious")


def _is_otherwise_hurt(before: Character, after: Character) -> bool:
    return (after.lost, after.injuries) != (before.lost, before.injuries)


def _outlook(rules: Rules, before: Character, after: Character) -> Iterator[Step]:
    had, has = countdown.working(before), countdown.working(after)
    if after.dead or not (_is_otherwise_hurt(before, after) or had != has):
        return
    turns, rate = countdown.dies_in(rules, after), bleeding.rate(rules, after)
    if turns is not None and has:
        form = "earliest" if countdown.dice_a_turn(after) else "deadline"
        yield step(rules, after, f"effect.turn.{form}", turns=turns)
    elif turns is not None:
        form = "countdown" if rate else "deadline"
        yield step(rules, after, f"bleeding.course.{form}", rate=rate, turns=turns)
    elif rate and rules.settings.clotting:
        yield step(rules, after, "bleeding.clotting.expected", rate=rate)
    elif bleeding.flows(rules, before) and not bleeding.flows(rules, after):
        yield step(rules, after, "bleeding.course.stopped")
