"""Bleeding and suffocation: what the passing turns cost.

Rates only change when a pool crosses a threshold, so turns are taken a stretch at a time, and ten
thousand of them cost no more than ten.
"""

from fractions import Fraction
from math import ceil
from typing import NamedTuple

from msgspec.structs import replace

from balafre.base.numbers import ZERO, multiple
from balafre.rules import health, pools
from balafre.rules.character import Character
from balafre.rules.last_answer import remembered
from balafre.rules.ruleset.model import Rules, ZoneId
from balafre.rules.steps import Outcome, Step, step


class Flow(NamedTuple):
    """One location's bleeding in a turn: local `points`, which cost `loss` global PV."""

    points: int
    loss: Fraction


def draft(rules: Rules, zone: ZoneId) -> tuple[int, Fraction]:
    """Into how many steps a share is cut, each bleeding a point; and what a point costs in global PV."""
    numbers = rules.zones[zone]
    match rules.settings.bleeding:
        case "by-zone":
            return numbers.bleed_steps, numbers.factor
        case "quarters":
            return 4, numbers.factor
        case "eighths":
            return 8, 1 / numbers.eighths_divisor
        case "off":
            return 0, ZERO


@remembered
def flows(rules: Rules, character: Character) -> dict[str, Flow]:
    """The locations that bleed."""
    found: dict[str, Flow] = {}
    if character.dead or not character.injuries or character.sheet.bloodless:
        return found
    for location, place in health.body_of(rules, character).locations.items():
        if location in character.injuries and not character.injury(location).staunched:
            steps, cost = draft(rules, place.zone)
            if points := health.parts_lost(rules, character, location, steps):
                found[location] = Flow(points, multiple(cost, points))
    return found


def total(rules: Rules, bleeding: dict[str, Flow]) -> Fraction:
    return health.rounded(rules, sum((flow.loss for flow in bleeding.values()), ZERO))


def rate(rules: Rules, character: Character) -> Fraction:
    """Global PV that the next end of turn will cost."""
    return total(rules, flows(rules, character))


def breath_left(rules: Rules, character: Character) -> int | None:
    """Ends of turn until suffocation kills, where the setting says that it does."""
    limit = rules.settings.suffocation_turns
    if limit is None or character.dead or "suffocating" not in health.conditions(rules, character):
        return None
    return max(1, limit - character.turns_suffocating)


def suffocates_without_limit(rules: Rules, character: Character) -> bool:
    """Nothing says when it kills, so the GM may want to set `suffocation_turns`."""
    unset = rules.settings.suffocation_turns is None
    return unset and not character.dead and "suffocating" in health.conditions(rules, character)


def dies_in(rules: Rules, character: Character) -> int | None:
    """Ends of turn until death if nobody helps, effects aside."""
    turns = 0
    while not character.dead:
        bleeding = flows(rules, character)
        stretch = steady_turns(rules, character, bleeding)
        if stretch is None:
            return None
        character, _ = clot(rules, endure(rules, character, bleeding, stretch)[0], bleeding)
        turns += stretch
    return turns or None


def bleed(rules: Rules, character: Character, turns: int) -> Outcome:
    steps: list[Step] = []
    while turns and not character.dead:
        bleeding = flows(rules, character)
        stretch = min(turns, steady_turns(rules, character, bleeding) or turns)
        character, bled = endure(rules, character, bleeding, stretch)
        character, clotted = clot(rules, character, bleeding)
        steps += bled + clotted
        turns -= stretch
    return character, steps


def counted(rules: Rules, character: Character, bleeding: dict[str, Flow], turns: int) -> Character:
    """So many more turns of bleeding, towards clotting."""
    for location in bleeding if rules.settings.clotting else ():
        injury = character.injury(location)
        character = character.with_injury(location, replace(injury, turns_bled=injury.turns_bled + turns))
    return character


def clot(rules: Rules, character: Character, bled: dict[str, Flow]) -> Outcome:
    """Last thing in a turn: of the locations that `bled`, those that have for long enough stop."""
    needed, steps = rules.settings.clotting, list[Step]()
    if needed is None or character.dead:
        return character, steps
    for location in bled:
        turns = character.injury(location).turns_bled
        if turns >= needed and health.share(rules, character, location) < 1:
            steps.append(step(rules, character, "bleeding.clotting.stops", location=location))
            character = character.with_bandage(location, True)
    return character, steps


def steady_turns(
    rules: Rules, character: Character, bleeding: dict[str, Flow], lose: int = 0, gain: int = 0
) -> int | None:
    """For how many turns the rates hold and the character lives; `None` if for ever.

    Effects `lose` and `gain` so many PV a turn. The turn of a death brings no gain, so it then stands alone.
    """
    ends: list[int | None] = []
    if loss := total(rules, bleeding) + lose:
        margin = health.hp(rules, character) - health.death_limit(rules, character) - (loss if gain else 0)
        ends.append(1 if margin <= 0 else ceil(margin / (loss - gain)) if loss > gain else None)
    if breath := breath_left(rules, character):
        ends.append(breath - 1 if gain else breath)
    if rules.edition == "pools":
        ends += [_steady_pool(rules, character, key, flow.points, gain) for key, flow in bleeding.items()]
    if needed := rules.settings.clotting:
        refills = gain and rules.edition == "pools"
        may_clot = (key for key in bleeding if refills or health.share(rules, character, key) < 1)
        ends += [needed - character.injury(key).turns_bled for key in may_clot]
    return min((max(1, end) for end in ends if end is not None), default=None)


def _steady_pool(rules: Rules, character: Character, location: str, points: int, gain: int) -> int | None:
    """Until the pool, which bleeds `points` and regains `gain`, bleeds at another rate or runs dry."""
    zone = health.place_of(rules, character, location).zone
    steps, _ = draft(rules, zone)
    lost, size, one = pools.measured(rules, character, location)
    # In a unit `steps` times finer, each threshold is whole too.
    step, size, left = size, size * steps, (size - lost) * steps
    bled, gained = points * one * steps, gain * one * steps
    if left <= bled:
        is_fatal = zone == "head" and character.sheet.relentless
        return None if left == min(size, gained) and not is_fatal else 1
    if bled > gained:
        faster_at = max(size - step * (points + 1), bled if gain else 0)
        return -((faster_at - left) // (bled - gained))
    return (size - left - step * points) // (gained - bled) + 1 if gained > bled else None


def endure(rules: Rules, character: Character, bleeding: dict[str, Flow], turns: int) -> Outcome:
    """Pass turns at steady rates, all of them taken before any loss."""
    steps, breath = [], breath_left(rules, character)
    character = counted(rules, character, bleeding, turns)
    for location, flow in bleeding.items():
        values = {"points": Fraction(flow.points), "cost": flow.loss / flow.points, "loss": flow.loss}
        steps.append(step(rules, character, "bleeding.rate.location", location=location, **values))
        if rules.edition == "pools" and pools.left(rules, character, location):
            character, told = pools.drain(rules, character, location, flow.points * turns)
            steps += told
    if bleeding:
        loss, before = total(rules, bleeding), health.hp(rules, character)
        if loss != (exact := sum(flow.loss for flow in bleeding.values())):
            steps.append(step(rules, character, "health.rounding.applied", exact=exact, rounded=loss))
        character = replace(character, lost=character.lost + loss * turns)
        key = "bleeding.rate.turn" if turns == 1 else "bleeding.rate.turns"
        hp = {"loss": loss * turns, "before": before, "after": before - loss * turns}
        steps.append(step(rules, character, key, rate=loss, turns=turns, **hp))
    if "suffocating" in health.conditions(rules, character):
        character = replace(character, turns_suffocating=character.turns_suffocating + turns)
        steps.append(step(rules, character, "wounds.suffocation.alert", turns=character.turns_suffocating))
    if health.cannot_live(rules, character):
        character = replace(character, dead=True)
    elif breath is not None and turns >= breath:
        character = replace(character, dead=True)
        steps.append(step(rules, character, "wounds.asphyxia.dies"))
    return character, steps
