"""The end of a turn: bleeding, losses, death, gains, clotting, then durations."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from msgspec.structs import replace

from balafre.base import limits
from balafre.base.numbers import ZERO
from balafre.base.refusal import Refusal
from balafre.rules import bleeding, countdown, health, pools
from balafre.rules.aftermath import conclude, settle
from balafre.rules.character import Character
from balafre.rules.dice import Roller
from balafre.rules.ruleset.model import Rules
from balafre.rules.steps import Outcome, Step, label_of, step
from balafre.rules.tallies import Tally, dice_needed, tallies_of


def must_bound_rolls(characters: Iterable[Character], turns: int) -> None:
    """Refuse at once the turns for which effects could roll too many dice."""
    dice = sum(dice_needed(tallies_of(each, countdown.working(each)), turns) for each in characters)
    if dice > limits.DICE_ROLLED:
        raise Refusal("too-many-rolls", dice=dice, most=limits.DICE_ROLLED)


def end_turns(rules: Rules, character: Character, turns: int, roller: Roller, who: int = 0) -> Outcome:
    """`who` tells this character's dice from the others'. Off stage, time stands still."""
    if character.dead or character.off_stage:
        return character, []
    after, steps, tallies = character, list[Step](), tallies_of(character, countdown.working(character), who)
    longest = max((tally.times or turns for tally in tallies), default=0)
    if eventful := turns if character.sheet.regenerates else min(turns, longest):
        after, steps = (
            _one_turn(rules, after, tallies, roller)
            if eventful == 1
            else _several_turns(rules, after, tallies, roller, eventful)
        )
    after, told = bleeding.bleed(rules, after, turns - eventful)
    steps += told
    after = countdown.aged(after, turns - eventful) if turns > eventful else after
    steps += [] if after.dead else _durations(rules, character, turns)
    return conclude(rules, character, after, steps) if steps or character.seared else (character, [])


def _one_turn(rules: Rules, character: Character, tallies: list[Tally], roller: Roller) -> Outcome:
    flows, losses = bleeding.flows(rules, character), [each for each in tallies if each.kind == "loss"]
    after, steps = bleeding.endure(rules, character, flows, 1)
    after = countdown.without_second_check(character, after)
    for tally in losses:
        points, hp = tally.count(tally.roll(roller, 1)), health.hp(rules, after)
        after = replace(after, lost=after.lost + points)
        values = {"points": Fraction(points), "before": hp, "after": hp - points}
        steps += tally.told(rules, after, even_fixed=False)
        steps.append(step(rules, after, "effect.loss.global", **label_of(tally.effect), **values))
    if after.dead or health.cannot_live(rules, after):
        return replace(after, dead=True), steps
    for tally in (each for each in tallies if each.kind == "gain" and _can_gain(rules, after)):
        gained = tally.count(tally.roll(roller, 1))
        after, told = _gain(rules, after, gained, "effect.gain", **label_of(tally.effect))
        steps += tally.told(rules, after, even_fixed=False) + told
    if regained := countdown.regeneration(after, [(each.effect.type, each.points) for each in losses]):
        after, told = _gain(rules, after, regained, "creature.regenerates")
        steps += told
    elif after.sheet.regenerates:
        steps.append(step(rules, after, "creature.regenerates.stopped"))
    after, told = bleeding.clot(rules, after, flows)
    return countdown.aged(after, 1), steps + told


def _can_gain(rules: Rules, character: Character) -> bool:
    return bool(character.lost or (rules.edition == "pools" and character.injuries))


def _gain(rules: Rules, character: Character, points: int, rule: str, **label: str) -> Outcome:
    after, steps = health.regain(rules, character, Fraction(points), rule, **label)
    after, told = pools.refill_all(rules, after, Fraction(points), rule)
    return after, steps + told


def _several_turns(
    rules: Rules, character: Character, tallies: list[Tally], roller: Roller, turns: int
) -> Outcome:
    """A stretch at a time, or a turn at a time while dice are rolled; told as one sum."""
    after, done, bled, lapsed, stopped = character, 0, ZERO, False, 0
    while done < turns and not after.dead:
        flows = bleeding.flows(rules, after)
        active = [tally for tally in tallies if tally.lasts(done + 1)]
        if not flows and not _can_gain(rules, after) and all(tally.kind == "gain" for tally in active):
            active = []
        faces = {tally: tally.roll(roller, done + 1) for tally in active}
        losses = [(tally.effect.type, tally.worth(faces[tally])) for tally in active if tally.kind == "loss"]
        lose, regained = sum(points for _, points in losses), countdown.regeneration(after, losses)
        gain = regained + sum(tally.worth(faces[tally]) for tally in active if tally.kind == "gain")
        steady = 1 if any(faces.values()) else countdown.steady_turns(rules, after, flows, lose, gain)
        stretch = min(turns - done, steady or turns)
        after = countdown.advance(rules, after, flows, lose, gain, stretch)
        for tally in (each for each in active if each.kind == "loss" or not after.dead):
            tally.count(faces[tally], stretch)
        done += stretch
        stopped += 0 if regained else stretch
        if flows:
            bled += bleeding.total(rules, flows) * stretch
        if after.checks and not after.dead and not settle(rules, after).checks:
            after, lapsed = replace(after, checks=()), bool(character.checks)
    steps = [told for tally in tallies if tally.counted for told in tally.told(rules, character)]
    if (points := character.sheet.regenerates) and (steps or _can_gain(rules, character)):
        values = {"points": points, "turns": done - stopped, "stopped": stopped}
        form = "interrupted" if stopped else "steady"
        steps.append(step(rules, character, f"creature.regenerates.{form}", **values))
    steps += _summary(rules, character, after, tallies, bled, done)
    return after, steps + [step(rules, after, "check.lapse.dropped")] * lapsed


def _summary(
    rules: Rules, before: Character, after: Character, tallies: list[Tally], bled: Fraction, turns: int
) -> Iterator[Step]:
    lost = sum(tally.points for tally in tallies if tally.kind == "loss")
    was, now = health.hp(rules, before), health.hp(rules, after)
    if bled or lost or now != was:
        sums = {"bled": bled, "lost": Fraction(lost), "gained": now - was + bled + lost}
        yield step(rules, before, "effect.turn.summed", turns=turns, before=was, after=now, **sums)
    for location in before.injuries if rules.edition == "pools" else ():
        had, has = pools.left(rules, before, location), pools.left(rules, after, location)
        if had != has:
            values = {"before": had, "after": has, "pool": pools.size(rules, before, location)}
            yield step(rules, before, "effect.turn.pool", location=location, **values)
    for location, injury in after.injuries.items():
        if injury.staunched and not before.injury(location).staunched:
            yield step(rules, before, "bleeding.clotting.stops", location=location)
    if after.turns_suffocating > before.turns_suffocating:
        yield step(rules, before, "wounds.suffocation.alert", turns=after.turns_suffocating)
    if after.dead and not health.cannot_live(rules, after):
        yield step(rules, before, "wounds.asphyxia.dies")


def _durations(rules: Rules, character: Character, turns: int) -> list[Step]:
    return [
        step(rules, character, "effect.duration.left", **label_of(effect), turns=effect.turns - turns)
        if effect.turns > turns
        else step(rules, character, "effect.duration.ended", **label_of(effect))
        for effect in character.effects
        if effect.turns is not None
    ]
