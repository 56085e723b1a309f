"""Small questions put to the real rules. Their answers are all that the lab knows of the game."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product
from math import ceil, lcm
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from balafre.base.numbers import ZERO
from balafre.base.refusal import Refusal
from balafre.rules import armour, bleeding, checks, health, pools
from balafre.rules.blow import NOWHERE, Blow, strike, toll, type_refusal
from balafre.rules.character import PIECES, SUIT, Character, Check, Injury, Sheet, Slot, Wound
from balafre.rules.dice import Dice, SeededRoller
from balafre.rules.ruleset.model import Grade, Rules, ZoneId

T = TypeVar("T")


class Impact(NamedTuple):
    """What a net damage costs in global PV, and the highest die that passes its Resistance check, if any."""

    loss: Fraction
    resist: int | None


class Burden(NamedTuple):
    """What one location's injury does to its owner. Burdens of several locations add up."""

    points: int
    hamper: int
    limb: int
    disables: bool
    stuns: bool
    chokes: bool
    checks: int


def stretches(answer: Callable[[int], T], low: int, high: int) -> Iterator[tuple[int, int, T]]:
    """(first, last, answer) over `low` to `high`, for an answer that never comes back once it has changed."""
    found, last = answer(low), answer(high)
    while found != last:
        first, reach, changed, following = low, 1, high, last
        while low + 1 < changed:
            tried = min(low + reach, (low + changed) // 2)
            if (given := answer(tried)) == found:
                low, reach = tried, 2 * reach
            else:
                changed, following = tried, given
        yield first, low, found
        low, found = changed, following
    yield low, high, last


def bare(sheet: Sheet) -> Character:
    """Unhurt and unprotected, so that any damage is net damage."""
    return Character(replace(sheet, armour=None, ca_bonus=0, takes=(), **dict.fromkeys(PIECES)))


def nature(sheet: Sheet) -> tuple[object, ...]:
    """All of a sheet that bears on what an injury does."""
    return sheet.score, sheet.bloodless, sheet.painless, sheet.relentless


def struck(rules: Rules, sheet: Sheet, location: str | None, net: int) -> Character:
    return strike(rules, bare(sheet), Blow(Dice((), net), at=location or NOWHERE), SeededRoller(0))[0]


class Impacts:
    """The impact of each net damage on one zone, or on none, up to the first that kills outright."""

    def __init__(self, rules: Rules, sheet: Sheet, zone: ZoneId | None, highest: int) -> None:
        self._rules, self._zone, self._target = rules, zone, Character(sheet)
        self._shock = health.shock_limit(rules, self._target)
        self._known = {0: Impact(ZERO, None)}
        self.top = highest
        deadly = health.hp(rules, self._target) - health.death_limit(rules, self._target)
        if self.at(highest).loss >= deadly:
            self.top = bisect_left(
                range(highest), True, min(1, highest), key=lambda net: self.at(net).loss >= deadly
            )

    def at(self, net: int) -> Impact:
        if net not in self._known:
            # Not the whole blow: its check would lapse on a target that it stuns, and might not stun another.
            loss, check = toll(self._rules, self._zone, self._shock, net)
            self._known[net] = Impact(loss, checks.target(self._target, check) if check else None)
        return self._known[net]

    def rows(self) -> list[Impact]:
        return [self.at(net) for net in range(self.top + 1)]


def pass_chance(rules: Rules, highest: int | None) -> float:
    """Of a check that passes up to that face; `None` is no check."""
    faces = rules.health.check_die
    return 1.0 if highest is None else min(max(highest, 0), faces) / faces


def stakes_of(rules: Rules, character: Character, check: Check) -> tuple[bool, bool]:
    """Whether failing it kills, and whether passing it lifts an effect."""
    owing = replace(character, checks=(check,))
    failed, passed = (checks.answer(rules, owing, given, SeededRoller(0))[0] for given in (False, True))
    return failed.dead, passed.effects != character.effects


def _burden(rules: Rules, character: Character, location: str) -> Burden:
    flow = bleeding.flows(rules, character).get(location, bleeding.Flow(0, ZERO))
    suffered, limb = health.penalties(rules, character), health.place_of(rules, character, location).limb
    conditions = health.conditions(rules, character)
    return Burden(
        points=flow.points,
        hamper=suffered["general"] + suffered["physical"],
        limb=suffered[limb] if limb else 0,
        disables=bool(health.disabled(rules, character)),
        stuns=health.held_down(rules, character),
        chokes="suffocating" in conditions,
        checks=len(character.checks),
    )


def wound_burden(rules: Rules, sheet: Sheet, location: str, grade: Grade) -> Burden:
    return _burden(rules, bare(sheet).with_injury(location, Injury(wounds=(Wound(grade),))), location)


def pool_burden(rules: Rules, sheet: Sheet, location: str, lost: Fraction, points: int | Fraction) -> Burden:
    """Of a pool that had lost `lost`, once it has lost `points` more."""
    # Only running dry does more than add to the loss, and telling the steps of a loss takes time.
    if lost + points < pools.size(rules, unhurt := Character(sheet), location):
        return _burden(rules, unhurt.with_injury(location, Injury(lost + points)), location)
    before = unhurt.with_injury(location, Injury(lost))
    return _burden(rules, pools.drain(rules, before, location, points)[0], location)


def pool_range(rules: Rules, character: Character, location: str, gains: bool) -> tuple[Fraction, int]:
    """The least that a pool can have lost in the fight, and into how many parts `gains` cut a point."""
    lost = character.injury(location).lost
    if rules.edition == "pools" and gains:
        return ZERO, lcm(lost.denominator, pools.size(rules, character, location).denominator)
    return lost, 1


def points_to_empty(rules: Rules, character: Character, location: str) -> int:
    return ceil(pools.left(rules, character, location))


def wear_states(rules: Rules, character: Character) -> Iterator[Character]:
    """As they are, then with each choice of the suit's layers broken, the last changing fastest."""
    full = armour.full_pd(rules, character.sheet.armour)
    for broken in product((False, True), repeat=len(full)):
        gone = {piece: pd for (piece, pd), breaks in zip(full.items(), broken, strict=True) if breaks}
        yield replace(character, wear=character.wear | gone)


def shield_arms(rules: Rules, character: Character) -> list[str]:
    side = character.sheet.shield_arm
    return health.body_of(rules, character).arms(side) if side else []


def shield_states(rules: Rules, character: Character) -> list[Character]:
    """The character as they are, then without the use of their shield's arm, if it has one."""
    body = health.body_of(rules, character)
    parts = tuple(part for arm in shield_arms(rules, character) for part in body.parts_of(arm))
    return [character, replace(character, maimed=parts)] if parts else [character]


def needs_type(rules: Rules, target: Character, blow: Blow, *, rolled: bool) -> Refusal | None:
    """Why a blow's lack of a type can come to matter. Deflection only does to an attack that is `rolled`."""
    refusals = (type_refusal(rules, worn, blow, rolled) for worn in wear_states(rules, target))
    return next(filter(None, refusals), None)


def defence(rules: Rules, target: Character, kind: str | None, slot: Slot = SUIT) -> int:
    """The CED as a d100 sees it: no face falls between two whole numbers."""
    return ceil(armour.ced(rules, target, kind, slot))


def armour_kind(damage_type: str | None) -> str | None:
    """The column of the armour table that a blow meets. Where no type is given, any will do."""
    return Blow(Dice(()), damage_type).column
