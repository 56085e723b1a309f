"""The exact chance of being down after each blow.

It follows the chance of every state in which the target is still conscious. A state is the global PV,
the wear of the suit and of each piece, and the vitals, packed into one integer; no other injury bears on
consciousness.
"""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil, lcm, prod
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from balafre.lab import budgets, probes
from balafre.lab.exact import damage
from balafre.lab.exact.damage import Chances
from balafre.lab.exact.vitals import Whole, vitals
from balafre.lab.progress import SILENT, Progress
from balafre.lab.volley import Volley, chance_of
from balafre.rules import health
from balafre.rules.blow import slots_met
from balafre.rules.character import Slot
from balafre.rules.ruleset.model import ZoneId

_MOVES_AT_ONCE = 500_000
# Up to so many moves from all states together, they are worked out once rather than at each blow.
_FEW_MOVES = 20_000
_FEW_HP = 500


class OverBudget(Exception):
    """The exact answer would take too much time or memory."""


class _Blows(NamedTuple):
    """A row for each wear of the armour, and a column for each thing that a blow can then do."""

    chance: Chances
    net: Whole
    wear: Whole


class _Site(NamedTuple):
    """Locations that a blow treats alike. `cover` and `vital` are the ranks of theirs in a state."""

    chance: float
    zone: ZoneId | None
    location: str
    cover: int
    vital: int | None


class _Moves(NamedTuple):
    """From some states, at one site. `falls` has a row a state; its `kept` cells lead to `reached`."""

    falls: Chances
    kept: Whole
    reached: Whole
    chances: Chances


def _rows(volley: Volley, slot: Slot) -> list[list[tuple[float, int, int]]]:
    rolled, wears = damage.rolled(volley.damage), damage.wear_matters(volley, slot)
    worn, ranks = [(volley.target, 0)], {frozenset[tuple[str, int]](): 0}
    rows: list[list[tuple[float, int, int]]] = []
    for target, blows in worn:
        lands = volley.lands(target, slot)
        row = [(1 - lands, 0, len(rows))] if lands < 1 else []
        # Wear that only the last blow reaches needs no row of its own.
        outcomes = damage.through(volley, target, slot, rolled) if lands and blows < volley.blows else ()
        for wear, chances in outcomes:
            rank = ranks.setdefault(frozenset(wear.items() if wears else ()), len(worn))
            if rank == len(worn):
                worn.append((replace(target, wear=wear), blows + 1))
            (nets,) = chances.nonzero()
            taken = map(volley.taken, nets.tolist()) if volley.target.sheet.takes else nets.tolist()
            row += zip((lands * chances[nets]).tolist(), taken, [rank] * len(nets), strict=True)
        rows.append(row)
        if len(worn) > budgets.EXACT_WEAR_STATES or len(worn) * len(row) > budgets.EXACT_STATES:
            raise OverBudget
    return rows


def _blows(volley: Volley, slots: list[Slot]) -> list[_Blows]:
    """All are as wide as the widest."""
    every = [_rows(volley, slot) for slot in slots]
    width = max(len(row) for rows in every for row in rows)
    padded = (
        np.array([row + [(0, 0, 0)] * (width - len(row)) for row in rows], np.float64) for rows in every
    )
    return [
        _Blows(each[..., 0], each[..., 1].astype(np.int64), each[..., 2].astype(np.int64)) for each in padded
    ]


class _Chain:
    def __init__(self, volley: Volley) -> None:
        slots = list(slots_met(volley.rules, volley.target, volley.blow))
        self.volley, self.covers = volley, _blows(volley, slots)
        self.width, self.most_net = (
            self.covers[0].net.shape[1],
            max(int(each.net.max()) for each in self.covers),
        )
        costs = self._read_impacts()
        by_location = vitals(volley, costs)
        self.vitals = list(dict.fromkeys(by_location.values()))
        sites: dict[object, _Site] = {}
        for location, place in volley.places.items():
            vital = by_location.get(location)
            rank = None if vital is None else self.vitals.index(vital)
            cover = slots.index(volley.slot_at(location))
            key = (cover, place.zone) if vital is None else (cover, rank, place.zone, place.effects)
            chance = chance_of(place) + (sites[key].chance if key in sites else 0)
            sites[key] = _Site(chance, place.zone, location, cover, rank)
        self.sites = list(sites.values()) or [_Site(1.0, None, "", 0, None)]
        self.shape = (
            self.hp + 1,
            *(len(each.net) for each in self.covers),
            *(vital.size for vital in self.vitals),
        )
        if prod(self.shape) > budgets.SCALED:
            raise OverBudget

    def _read_impacts(self) -> dict[str, Fraction]:
        """Fill in, by zone and net damage, the PV lost and the chance of resisting. Returns least costs."""
        volley, rules = self.volley, self.volley.rules
        zones: set[ZoneId | None] = {place.zone for place in volley.places.values()} or {None}
        probed = {zone: probes.Impacts(rules, volley.target.sheet, zone, self.most_net) for zone in zones}
        if sum(impacts.top for impacts in probed.values()) > budgets.IMPACTS:
            raise OverBudget
        rows = {zone: impacts.rows() for zone, impacts in probed.items()}
        unit = lcm(*(impact.loss.denominator for impacts in rows.values() for impact in impacts))
        self.hp = ceil(health.hp(rules, volley.target) * unit)
        if self.hp > budgets.SCALED:
            raise OverBudget
        losses = {
            zone: [min(loss.numerator * unit // loss.denominator, self.hp) for loss, _ in rows[zone]]
            for zone in zones
        }
        self.losses = {zone: np.array(losses[zone]) for zone in zones}
        self.resists = {
            zone: np.array([probes.pass_chance(rules, each.resist) for each in rows[zone]]) for zone in zones
        }
        return {
            zone: min(
                (Fraction(loss, net) for net, loss in enumerate(losses[zone]) if net and loss < self.hp),
                default=Fraction(self.hp),
            )
            for zone in zones
            if zone
        }

    def _pack(self, hp: Whole, wears: list[Whole], injuries: list[Whole], blows_left: int) -> Whole:
        packed = hp
        for cover, wear in zip(self.covers, wears, strict=True):
            packed = packed * len(cover.net) + wear if len(cover.net) > 1 else packed
        for vital, numbers in zip(self.vitals, injuries, strict=True):
            packed = packed * vital.size + vital.forget(numbers, hp, blows_left * self.most_net)
        return packed

    def start(self) -> Whole:
        wears, injuries = [np.array([0])] * len(self.covers), [np.array([each.start]) for each in self.vitals]
        return self._pack(np.array([self.hp], np.int64), wears, injuries, self.volley.blows)

    def _unpack(self, states: Whole) -> list[Whole]:
        """`unravel_index` would stop at 32 bits in a browser."""
        digits: list[Whole] = []
        for base in self.shape[:0:-1]:
            rest = states // base
            digits.insert(0, states - rest * base)
            states = rest
        return [states, *digits]

    def moves(self, states: Whole, chances: Chances, blows_left: int) -> Iterator[_Moves]:
        hp, *digits = (digit[:, None] for digit in self._unpack(states))
        wears, numbers = digits[: len(self.covers)], digits[len(self.covers) :]
        met: list[list[Any]] = [
            [table.take(wear[:, 0], axis=0) for table in cover]
            for cover, wear in zip(self.covers, wears, strict=True)
        ]
        for site in self.sites:
            chance, net, wear = met[site.cover]
            worn = [wear if rank == site.cover else each for rank, each in enumerate(wears)]
            left = hp - self.losses[site.zone].take(net, mode="clip")
            stays_up = self.resists[site.zone].take(net, mode="clip") * (left > 0)
            after = list(numbers)
            if site.vital is not None:
                after[site.vital], survives = self.vitals[site.vital].after(
                    site.location, after[site.vital], net
                )
                stays_up *= survives
            here = chance * (site.chance * chances[:, None])
            reached = here * stays_up
            (kept,) = (reached.ravel() > 0).nonzero()
            packed = self._pack(left, worn, after, blows_left)
            yield _Moves(here - reached, kept, packed.take(kept), reached.take(kept))


def _merged(states: list[Whole], chances: list[Chances], size: int) -> tuple[Whole, Chances]:
    every, weights = np.concatenate(states), np.concatenate(chances)
    if size <= 8 * len(every) + 1_000:
        dense = np.bincount(every, weights)
        (found,) = dense.nonzero()
        return found, dense[found].astype(np.float64, copy=False)
    found, ranks = np.unique(every, return_inverse=True)
    return found, np.bincount(ranks, weights).astype(np.float64)


def _short_curve(chain: _Chain) -> list[float]:
    """Where there are few states, and none to forget as the blows run out."""
    size = prod(chain.shape)
    every = list(chain.moves(np.arange(size), np.ones(size), chain.volley.blows))
    falls, kept, reached, weights = (np.concatenate(each, axis=-1) for each in zip(*every, strict=True))
    falls, left = falls.sum(axis=1), kept // chain.width
    chances, down, curve = np.bincount(chain.start(), np.ones(1), size), 0.0, []
    for _ in range(chain.volley.blows):
        down += float(falls.dot(chances))
        chances = np.bincount(reached, weights * chances.take(left), size)
        curve.append(min(down, 1.0) if np.count_nonzero(chances) else 1.0)
    return curve


def _curve_of_hp(chain: _Chain) -> list[float]:
    """Where the state is the PV lost and nothing else, each blow is one convolution."""
    hp, loses, faints = chain.hp, np.zeros(chain.hp + 1), 0.0
    for site in chain.sites:
        chance, net = chain.covers[site.cover].chance[0], chain.covers[site.cover].net[0]
        here, resists = site.chance * chance, chain.resists[site.zone].take(net, mode="clip")
        loses += np.bincount(chain.losses[site.zone].take(net, mode="clip"), here * resists, hp + 1)
        faints += float(here.dot(1 - resists))
    falls, lost, down, curve = faints + loses[:0:-1].cumsum(), np.ones(1), 0.0, []
    for _ in range(chain.volley.blows):
        down += float(lost.dot(falls[: len(lost)]))
        lost = np.convolve(lost, loses)[:hp]
        curve.append(min(down, 1.0) if np.count_nonzero(lost) else 1.0)
    return curve


def exact_curve(volley: Volley, progress: Progress = SILENT) -> list[float]:
    if health.state(volley.rules, volley.target) != "conscious":
        return [1.0] * volley.blows
    chain = _Chain(volley)
    size, width = prod(chain.shape), chain.width * len(chain.sites)
    if size * width <= _FEW_MOVES and not chain.vitals:
        return _curve_of_hp(chain) if size == chain.hp + 1 <= _FEW_HP else _short_curve(chain)
    states, chances = chain.start(), np.ones(1)
    batch, moves, down, curve = max(1, _MOVES_AT_ONCE // width), 0, 0.0, []
    for blow in range(1, volley.blows + 1):
        moves += len(states) * width
        if moves > budgets.EXACT_MOVES:
            raise OverBudget
        found, weights = [states[:0]], [chances[:0]]
        for first in range(0, len(states), batch):
            some = slice(first, first + batch)
            for falls, _, reached, weight in chain.moves(states[some], chances[some], volley.blows - blow):
                down += float(falls.sum())
                found.append(reached)
                weights.append(weight)
            if sum(map(len, found)) > 2 * budgets.EXACT_STATES or first + batch >= len(states):
                merged = _merged(found, weights, size)
                if len(merged[0]) > budgets.EXACT_STATES:
                    raise OverBudget
                found, weights = [merged[0]], [merged[1]]
        states, chances = found[0], weights[0]
        curve.append(min(down, 1.0) if len(states) else 1.0)
        progress.advance(blow / volley.blows)
    return curve
