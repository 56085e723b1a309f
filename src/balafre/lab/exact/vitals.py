"""The injuries that can end consciousness, each reduced to one small number.

A vital's number starts at `start` and stays below `size`. `after` gives, for arrays of numbers and net
damages, the new numbers and the chance of staying conscious.
"""

from fractions import Fraction
from typing import Protocol

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from balafre.lab import probes
from balafre.lab.exact.damage import Chances
from balafre.lab.volley import Volley
from balafre.rules import checks, wounds
from balafre.rules.character import Check, Injury, Wound
from balafre.rules.ruleset.model import GRADES, Grade

Whole = NDArray[np.int64]


class Vital(Protocol):
    start: int
    size: int

    def after(self, location: str, numbers: Whole, nets: Whole) -> tuple[Whole, Chances]: ...

    def forget(self, numbers: Whole, hp: Whole, reach: int) -> Whole:
        """Merge numbers that can no longer differ in effect, with `hp` left and `reach` damage to come."""


class _Pool:
    """The points left in a pool, or 0 once they no longer matter. Each costs at least `cost` in `hp`."""

    def __init__(self, points: int, stays_up: float, cost: Fraction) -> None:
        self.start, self.size = points, points + 1
        self._stays_up = stays_up
        # Rounded down, as forgetting too little is harmless.
        self._cost = float(cost) * (1 - 1e-12)

    def after(self, location: str, numbers: Whole, nets: Whole) -> tuple[Whole, Chances]:
        left = numbers - nets
        return np.maximum(left, 0), np.where((numbers > 0) & (left <= 0), self._stays_up, 1.0)

    def forget(self, numbers: Whole, hp: Whole, reach: int) -> Whole:
        """A pool is forgotten once global PV would run out before it does."""
        return np.where((numbers * self._cost > hp - 1) | (numbers > reach), 0, numbers)


class _Wounds:
    """The light and serious wounds that merge with one another, as `serious × lights + light`."""

    def __init__(self, volley: Volley, locations: list[str]) -> None:
        self._volley = volley
        numbers = volley.rules.wounds
        self._lights = numbers.light_per_serious
        self.start, self.size = 0, self._lights * numbers.serious_per_critical
        self._stuns = {location: _stunning(volley, location) for location in locations}
        # By number and grade dealt: the next number, and the grade that the wound ends as. −1 until asked.
        self._moves = np.full((self.size, len(GRADES), 2), -1)

    def after(self, location: str, numbers: Whole, nets: Whole) -> tuple[Whole, Chances]:
        rules, score = self._volley.rules, self._volley.target.sheet.score
        least = (1, *wounds.least_damage(rules, score, self._volley.places[location].zone))
        grades = np.maximum(np.searchsorted(least, nets, side="right") - 1, 0)
        for number in np.unique(numbers).tolist():
            for grade in np.unique(grades[nets > 0]).tolist():
                if self._moves[number, grade, 0] < 0:
                    self._moves[number, grade] = self._merge(location, number, least[grade])
        moves = self._moves[numbers, grades]
        stunned = (nets > 0) & self._stuns[location][moves[..., 1]]
        return np.where(nets > 0, moves[..., 0], numbers), np.where(stunned, 0.0, 1.0)

    def _merge(self, location: str, number: int, net: int) -> tuple[int, int]:
        serious, light = divmod(number, self._lights)
        held = Injury(wounds=(Wound("light"),) * light + (Wound("serious"),) * serious)
        before = replace(self._volley.target, injuries={location: held})
        now = wounds.inflict(self._volley.rules, before, location, net)[0].injury(location)
        gained = next(rank for rank, grade in enumerate(GRADES) if now.count(grade) > held.count(grade))
        return now.count("serious") * self._lights + now.count("light"), gained

    def forget(self, numbers: Whole, hp: Whole, reach: int) -> Whole:
        return numbers


def _stunning(volley: Volley, location: str) -> NDArray[np.bool_]:
    def stuns(grade: Grade) -> bool:
        return probes.wound_burden(volley.rules, volley.target.sheet, location, grade).stuns

    return np.array([stuns(grade) for grade in GRADES])


def vitals(volley: Volley, costs: dict[str, Fraction]) -> dict[str, Vital]:
    """By location; several may share one. `costs` are the least `hp` a point of damage takes, by zone."""
    rules, sheet, places = volley.rules, volley.target.sheet, volley.places
    if rules.edition == "wounds":
        stunning = [location for location in places if _stunning(volley, location).any()]
        if stunning and rules.settings.merging == "body":
            return dict.fromkeys(places, _Wounds(volley, list(places)))
        return {location: _Wounds(volley, [location]) for location in stunning}
    found: dict[str, Vital] = {}
    passes = probes.pass_chance(rules, checks.target(volley.target, Check("constitution")))
    for location, place in places.items():
        points = probes.points_to_empty(rules, volley.target, location)
        emptied = probes.pool_burden(rules, sheet, location, Fraction(0), points)
        if (stays_up := 0.0 if emptied.stuns else passes**emptied.checks) < 1:
            found[location] = _Pool(points, stays_up, costs[place.zone])
    return found
