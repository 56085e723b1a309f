"""Tables that fighters of one build share: impacts by net damage, and burdens by injury."""

from collections.abc import Hashable
from fractions import Fraction
from math import lcm

import numpy as np
from msgspec.structs import replace

from balafre.base.refusal import Refusal
from balafre.lab import budgets, probes
from balafre.lab.simulation.kernel import layout
from balafre.lab.simulation.kernel.layout import Array
from balafre.rules import health
from balafre.rules.character import Character
from balafre.rules.ruleset.model import GRADES, Rules, ZoneId


def scaled(value: int | Fraction, unit: int) -> int:
    """In multiples of 1/`unit`, exactly."""
    whole = Fraction(value) * unit
    assert whole.denominator == 1
    if max(abs(whole.numerator), unit) > budgets.SCALED:
        raise Refusal("lab.error.too-fine")
    return int(whole)


class _Shelf:
    """Runs of rows, each filled once."""

    def __init__(self, dtype: np.dtype[np.void], most: int, code: str) -> None:
        self.spans: dict[Hashable, tuple[int, int]] = {}
        self._runs: list[Array] = [np.zeros(0, dtype)]
        self._size, self._most, self._code = 0, most, code

    def reserve(self, key: Hashable, rows: int) -> Array:
        if self._size + rows > self._most:
            raise Refusal(self._code, most=self._most)
        self.spans[key] = (self._size, self._size + rows - 1)
        self._size += rows
        self._runs.append(np.zeros(rows, self._runs[0].dtype))
        return self._runs[-1]

    def array(self) -> Array:
        return np.concatenate(self._runs, dtype=self._runs[0].dtype)


class Shelves:
    """Each method gives the first and last of its rows. `highest` is the most that any blow deals."""

    def __init__(self, rules: Rules, highest: int) -> None:
        self._rules, self._highest = rules, highest
        self.impacts = _Shelf(layout.IMPACT, budgets.IMPACTS, "lab.error.too-many-impacts")
        self.burdens = _Shelf(layout.BURDEN, budgets.POOL_POINTS, "lab.error.pools-too-large")
        shares = rules.wounds.shares.values() if rules.edition == "wounds" else ()
        self.whole_share = lcm(*(share.denominator for share in shares))
        # Shares add up over every wound that a part can take in a fight.
        scaled(self.whole_share, 2**16)

    def impacts_on(self, character: Character, zone: ZoneId | None, unit: int) -> tuple[int, int]:
        sheet = character.sheet
        key = (sheet.score, sheet.resistance, sheet.body, zone, unit)
        if key not in self.impacts.spans:
            impacts = probes.Impacts(self._rules, sheet, zone, self._highest)
            rows = self.impacts.reserve(key, impacts.top + 1)
            rows[:] = [
                (scaled(impact.loss, unit), layout.NO_CHECK if impact.resist is None else impact.resist)
                for impact in impacts.rows()
            ]
        return self.impacts.spans[key]

    def burdens_of(self, character: Character, location: str, unit: int) -> tuple[int, int]:
        rules, sheet, lost = self._rules, character.sheet, character.injury(location).lost
        place = health.place_of(rules, character, location)
        key = (sheet.score, place.zone, place.pool, place.effects, lost, unit)
        if key in self.burdens.spans:
            return self.burdens.spans[key]
        # Whoever has no PV even unhurt would hide which injuries stun.
        rules = replace(rules, settings=replace(rules.settings, rounding="exact"))
        if rules.edition == "pools":
            left = probes.points_to_empty(rules, character, location)
            rows = self.burdens.reserve(key, left + 1)
            for first, last, burden in probes.stretches(
                lambda points: probes.pool_burden(rules, sheet, location, lost, points), 0, left
            ):
                rows[first : last + 1] = _row(burden, unit, 0)
        else:
            rows = self.burdens.reserve(key, len(GRADES))
            for rank, grade in enumerate(GRADES):
                share = scaled(rules.wounds.shares[grade], self.whole_share)
                rows[rank] = _row(probes.wound_burden(rules, sheet, location, grade), unit, share)
        return self.burdens.spans[key]


def _row(burden: probes.Burden, unit: int, share: int) -> tuple[int, ...]:
    limb = burden.limb + layout.DISABLED * burden.disables
    loss = scaled(burden.loss, unit)
    effects = burden.stuns, burden.chokes, burden.checks
    return loss, limb, share, burden.hamper, burden.points, *effects, any(effects) or burden.disables
