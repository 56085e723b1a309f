"""Many ends of turn at once, with what effects take and give; and so, how long a character has left."""

from collections.abc import Iterable
from fractions import Fraction

from msgspec.structs import replace

from balafre.base.numbers import ZERO
from balafre.rules import bleeding, creatures, health, pools
from balafre.rules.bleeding import Flow
from balafre.rules.character import Character, Effect
from balafre.rules.dice import parse_dice
from balafre.rules.ruleset.model import Rules


def working(character: Character) -> list[Effect]:
    """The effects that lose or gain at the next end of turn."""
    return [each for each in character.effects if (each.lose or each.gain) and each.working_turns != 0]


def dies_in(rules: Rules, character: Character) -> int | None:
    """Ends of turn until death if nobody helps, with the worst rolls."""
    turns, sheet = 0, character.sheet
    while not character.dead:
        effects = working(character)
        losses = [
            (each.type, creatures.loss_from(sheet, each, parse_dice(each.lose).highest))
            for each in effects
            if each.lose
        ]
        flows, lose = bleeding.flows(rules, character), sum(points for _, points in losses)
        if not (flows or lose or bleeding.breath_left(rules, character)):
            return None
        gain = sum(parse_dice(each.gain).lowest for each in effects if each.gain)
        gain += regeneration(character, losses)
        stretch = steady_turns(rules, character, flows, lose, gain)
        if stretch is None:
            return None
        character = advance(rules, character, flows, lose, gain, stretch)
        turns += stretch
    return turns or None


def regeneration(character: Character, losses: Iterable[tuple[str | None, int]]) -> int:
    """What a creature regains at this end of turn, given what effects of each type have just cost it."""
    sheet = character.sheet
    seared = character.seared or any(kind and lost and creatures.sears(sheet, kind) for kind, lost in losses)
    return 0 if seared else sheet.regenerates


def dice_a_turn(character: Character) -> int:
    """How many dice the character's effects roll at an end of turn."""
    formulas = (formula for each in working(character) for formula in (each.lose, each.gain) if formula)
    return sum(len(parse_dice(formula).sides) for formula in formulas)


def steady_turns(
    rules: Rules, character: Character, flows: dict[str, Flow], lose: int, gain: int
) -> int | None:
    """For how many turns nothing changes pace, the end of a loss or a gain included; `None` if for ever."""
    if character.seared:
        return 1
    ends = [effect.working_turns for effect in working(character)]
    ends.append(bleeding.steady_turns(rules, character, flows, lose, gain))
    return min(filter(None, ends), default=None)


def advance(
    rules: Rules, character: Character, flows: dict[str, Flow], lose: int, gain: int, turns: int
) -> Character:
    """The character after `turns` that are all steady. `turns.py` tells the same, one turn at a time."""
    loss, breath = bleeding.total(rules, flows) + lose, bleeding.breath_left(rules, character)
    lowest = health.hp(rules, character) - loss * turns + gain * (turns - 1)
    dies = lowest <= health.death_limit(rules, character) or (breath is not None and turns >= breath)
    if character.sheet.relentless and rules.edition == "pools":
        dies = dies or any(
            pools.left(rules, character, key) <= flow.points * turns - gain * (turns - 1)
            for key, flow in flows.items()
            if health.place_of(rules, character, key).zone == "head"
        )
    gain = 0 if dies else gain
    after = replace(character, lost=max(ZERO, character.lost + (loss - gain) * turns), dead=dies)
    after = bleeding.counted(rules, after, flows, turns)
    for location in character.injuries if rules.edition == "pools" else ():
        points = flows[location].points if location in flows else 0
        if points or gain:
            after = _advance_pool(rules, after, location, points, gain, turns)
    if "suffocating" in health.conditions(rules, character):
        after = replace(after, turns_suffocating=after.turns_suffocating + turns)
    after, _ = bleeding.clot(rules, after, flows)
    return aged(without_second_check(character, after), turns)


def _advance_pool(
    rules: Rules, character: Character, location: str, points: int, gain: int, turns: int
) -> Character:
    lost, size, one = pools.measured(rules, character, location)
    before = size - lost
    if before > points * one or not points:
        left = before + (gain - points) * turns * one
        empties = left <= 0
    else:
        left, empties = gain * one, before > 0
    if before or gain:
        lost = size - min(max(0, left), size)
        character = character.with_injury(
            location, replace(character.injury(location), lost=Fraction(lost, one))
        )
    return pools.emptied(rules, character, location) if empties else character


def without_second_check(before: Character, after: Character) -> Character:
    """A trunk that regenerates can bleed dry every turn: it adds no Constitution check while one waits."""
    waiting = any(check.kind == "constitution" for check in before.checks)
    if waiting and (before.sheet.regenerates or any(effect.gain for effect in working(before))):
        return replace(after, checks=before.checks)
    return after


def aged(character: Character, turns: int) -> Character:
    """Durations run down, and what has run out ends."""
    if character.seared:
        character = replace(character, seared=False)
    if not character.effects:
        return character
    effects = tuple(
        effect if effect.turns is None else replace(effect, turns=effect.turns - turns)
        for effect in character.effects
        if effect.turns is None or effect.turns > turns
    )
    return replace(character, effects=effects)
