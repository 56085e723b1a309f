"""Local damage in the pools edition, in the rulebook's order. The examples are about Aude, of CON 12.

>>> from balafre.rules.character import Sheet
>>> from balafre.rules.ruleset.loading import preset
>>> rules, aude = preset("pools"), Character(Sheet("Aude", 12))

Each location has a pool of PV, which a blow drains. Each completed quarter lost is a penalty.

>>> hurt, _ = drain(rules, aude, "chest", 20)
>>> print(left(rules, hurt, "chest"), size(rules, hurt, "chest"), share(rules, hurt, "chest"))
16 36 5/9
>>> [(place.en, penalty.general * times) for place, penalty, times in penalties(rules, hurt)]
[('chest', 20)]

A pool stops at 0. There, a limb is lost from that part down, the trunk calls for a check, and the head
zone keeps its owner unconscious.

>>> drain(rules, aude, "left-forearm", 30)[0].maimed
('left-forearm', 'left-hand')
>>> [check.kind for check in drain(rules, aude, "abdomen", 36)[0].checks]
['constitution']
>>> emptied_head(rules, drain(rules, aude, "throat", 12)[0])
'throat'
"""

from collections.abc import Iterator
from fractions import Fraction

from msgspec.structs import replace

from balafre.base.numbers import multiple
from balafre.rules.character import Character, Check, body_of, place_of
from balafre.rules.ruleset.model import Location, Penalty, Rules
from balafre.rules.steps import Outcome, step


def size(rules: Rules, character: Character, location: str) -> Fraction:
    return multiple(place_of(rules, character, location).pool, character.sheet.score)


def measured(rules: Rules, character: Character, location: str) -> tuple[int, int, int]:
    """What is lost of the pool, its size, and one PV, in a unit that makes all three whole.

    Nearly every rule asks this of every injury, and whole numbers are ten times as quick as fractions.
    """
    lost, per_pv = character.injury(location).lost.as_integer_ratio()
    pool, per_pool = place_of(rules, character, location).pool.as_integer_ratio()
    full = pool * character.sheet.score * per_pv
    return min(lost * per_pool, full), full, per_pv * per_pool


def left(rules: Rules, character: Character, location: str) -> Fraction:
    if location not in character.injuries:
        return size(rules, character, location)
    lost, full, one = measured(rules, character, location)
    return Fraction(full - lost, one)


def with_left(rules: Rules, character: Character, location: str, points: Fraction) -> Character:
    lost = size(rules, character, location) - points
    return character.with_injury(location, replace(character.injury(location), lost=lost))


def drain(rules: Rules, character: Character, location: str, points: int | Fraction) -> Outcome:
    """Take points from a pool, by a blow or by bleeding. A pool stops at 0."""
    before = left(rules, character, location)
    taken = min(before, Fraction(points))
    drained = with_left(rules, character, location, before - taken) if before else character
    key = "pools.loss.taken" if taken == points else "pools.floor.reached"
    values = {"points": points, "before": before, "after": before - taken}
    steps = [step(rules, character, key, location=location, **values, pool=size(rules, character, location))]
    if before and taken == before:
        drained = emptied(rules, drained, location)
    return drained, steps


def share(rules: Rules, character: Character, location: str) -> Fraction:
    return Fraction(*measured(rules, character, location)[:2])


def parts_lost(rules: Rules, character: Character, location: str, parts: int) -> int:
    lost, full, _ = measured(rules, character, location)
    return parts * lost // full


def penalties(rules: Rules, character: Character) -> Iterator[tuple[Location, Penalty, int]]:
    """For each injured location, its zone's penalty and the number of completed quarters lost."""
    for location in character.injuries:
        place = place_of(rules, character, location)
        yield place, rules.pools.penalty_per_quarter[place.zone], parts_lost(rules, character, location, 4)


def emptied(rules: Rules, character: Character, location: str) -> Character:
    """A pool has just reached 0. What the head zone does is derived, as it lasts only while it is at 0."""
    body = body_of(rules, character)
    zone = body.locations[location].zone
    if zone == "limb":
        return replace(character, maimed=tuple(sorted({*character.maimed, *body.with_parts_below(location)})))
    owes = zone == "trunk" and not character.sheet.relentless
    return character.owing(Check("constitution")) if owes else character


def emptied_head(rules: Rules, character: Character) -> str | None:
    """A pool of the head zone that is at 0, if there is one."""
    if rules.edition == "pools":
        for key in character.injuries:
            if place_of(rules, character, key).zone == "head" and parts_lost(rules, character, key, 1):
                return key
    return None


def refill(rules: Rules, character: Character, location: str, points: Fraction, rule: str) -> Outcome:
    """Give PV back, up to the pool's size. A lost limb stays lost."""
    full, before = size(rules, character, location), left(rules, character, location)
    after = min(full, before + points)
    if after == before:
        return character, []
    told = step(rules, character, f"{rule}.pool", location=location, before=before, after=after, pool=full)
    return with_left(rules, character, location, after), [told]


def refill_all(rules: Rules, character: Character, points: Fraction, rule: str) -> Outcome:
    """As many PV to each pool. The wounds edition has none."""
    steps = []
    for location in character.injuries if rules.edition == "pools" else ():
        character, told = refill(rules, character, location, points, rule)
        steps += told
    return character, steps


def newly_empty(was: Rules, before: Character, rules: Rules, after: Character) -> list[str]:
    """The pools that have shrunk to their loss, or whose loss has grown to them."""
    return [
        key
        for key in (after.injuries if rules.edition == "pools" else ())
        if not left(rules, after, key) and (key not in before.injuries or left(was, before, key))
    ]
