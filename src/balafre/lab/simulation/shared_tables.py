"""Tables that fighters of one build share: what they dodge and absorb, and what gets through does."""

from collections.abc import Hashable
from fractions import Fraction
from itertools import product
from math import ceil, lcm, prod
from typing import Any

import numpy as np
from msgspec.structs import replace

from balafre.base.numbers import ZERO
from balafre.base.refusal import Refusal
from balafre.lab import budgets, probes
from balafre.lab.simulation.kernel import layout
from balafre.lab.simulation.kernel.layout import Array
from balafre.rules import armour, health, pools
from balafre.rules.character import Character
from balafre.rules.ruleset.model import GRADES, WEAPON_TYPES, Rules, ZoneId

KINDS = (*WEAPON_TYPES, None)
_BORNE = ("hamper", "limb", "points")


def scaled(value: int | Fraction, unit: int) -> int:
    """In multiples of 1/`unit`, exactly."""
    whole = Fraction(value) * unit
    assert whole.denominator == 1
    if max(abs(whole.numerator), unit) > budgets.SCALED:
        raise Refusal("lab.error.too-fine")
    return int(whole)


class _Table:
    """Runs of rows, each filled once."""

    def __init__(self, dtype: np.dtype[Any], most: int, code: str) -> None:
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


class SharedTables:
    """Each method tells where its rows are. `highest` is the most that any blow deals."""

    def __init__(self, rules: Rules, highest: int) -> None:
        self._rules, self._highest = rules, highest
        self.guards = _Table(np.dtype(np.int32), budgets.GUARDS, "lab.error.too-many-guards")
        self.soaks = _Table(layout.SOAK, budgets.SOAKS, "lab.error.too-much-armour")
        self._soaked: dict[str | None, dict[str, int]] = {}
        self.impacts = _Table(layout.IMPACT, budgets.IMPACTS, "lab.error.too-many-impacts")
        self._injured: dict[Hashable, dict[str, int]] = {}
        self.levels = _Table(layout.LEVEL, budgets.POOL_POINTS, "lab.error.pools-too-large")
        self.burdens = _Table(layout.BURDEN, budgets.POOL_POINTS, "lab.error.pools-too-large")
        shares = rules.wounds.shares.values() if rules.edition == "wounds" else ()
        self.whole_share = lcm(*(share.denominator for share in shares))
        # Shares add up over every wound that a part can take in a fight.
        scaled(self.whole_share, 2**16)

    def stances_of(self, unhurt: Character) -> int:
        """With their shield, then once its arm is lost. A lone piece of armour counts as the inner one."""
        rules, key = self._rules, (replace(unhurt.sheet, name=""), unhurt.effects)
        if key not in self.guards.spans:
            stances = [
                [
                    probes.defence(rules, worn, kind)
                    for worn in probes.wear_states(rules, each)
                    for kind in KINDS
                ]
                for each in probes.shield_states(rules, unhurt)
            ]
            rows = self.guards.reserve(key, 2 * layout.STANCE)
            rows.reshape(2, -1)[:] = [np.resize(each, layout.STANCE) for each in stances]
        return self.guards.spans[key][0]

    def soaks_of(self, character: Character) -> dict[str, int]:
        rules, key, new = self._rules, character.sheet.armour, Character(character.sheet)
        if key in self._soaked:
            return self._soaked[key]
        full = armour.full_pd(rules, key)
        most = max(
            sum(armour.absorption(rules, worn, self._highest, kind).pieces.values())
            for worn in probes.wear_states(rules, new)
            for kind in WEAPON_TYPES
        )
        tops = [min(pd, max(1, most)) for pd in full.values()]
        outer, inner = [0, 0, *tops][-2:]
        stride = (most + 1) * len(KINDS)
        rows = self.soaks.reserve(key, prod(top + 1 for top in tops) * stride).reshape(-1, stride)
        for row, left in zip(rows, product(*(range(top + 1) for top in tops)), strict=True):
            worn = replace(new, wear={piece: full[piece] - pd for piece, pd in zip(full, left, strict=True)})
            stopped = (
                armour.absorption(rules, worn, *blow).pieces for blow in product(range(most + 1), KINDS)
            )
            row[:] = [(0, 0, *(each.get(piece, 0) for piece in full))[-2:] for each in stopped]
        self._soaked[key] = {
            "first_soak": self.soaks.spans[key][0],
            "most_stopped": most,
            "outer_top": outer,
            "inner_top": inner,
            "outer_stride": (inner + 1) * stride,
            "inner_stride": stride,
        }
        return self._soaked[key]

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

    def injuries_to(self, character: Character, location: str) -> dict[str, int]:
        """A pool's levels and what its running dry brings, or the burden of each grade of wound."""
        sheet, place = character.sheet, health.place_of(self._rules, character, location)
        lost, fineness = probes.pool_range(self._rules, character, location)
        key = (sheet.score, place.zone, place.pool, place.effects, lost, fineness)
        if key in self._injured:
            return self._injured[key]
        # Whoever has no PV even unhurt would hide which injuries stun.
        rules = replace(self._rules, settings=replace(self._rules.settings, rounding="exact"))
        dry = {"stuns": 0, "checks": 0, "disables": 0}
        if rules.edition == "pools":
            left = ceil(max(ZERO, pools.size(rules, character, location) - lost) * fineness)
            rows = self.levels.reserve(key, left + 1)
            for first, last, burden in probes.stretches(
                lambda level: probes.pool_burden(rules, sheet, location, lost, Fraction(level, fineness)),
                0,
                left,
            ):
                rows[list(_BORNE)][first : last + 1] = burden.hamper, burden.limb, burden.points
            _link(rows, self.levels.spans[key][0], fineness)
            dry = {field: getattr(burden, field) for field in dry}
        else:
            rows = self.burdens.reserve(key, len(GRADES))
            for rank, grade in enumerate(GRADES):
                burden = probes.wound_burden(rules, sheet, location, grade)
                limb, share = burden.limb + layout.DISABLED * burden.disables, rules.wounds.shares[grade]
                dire = burden.stuns or burden.chokes or burden.disables
                rows[rank] = (
                    limb,
                    scaled(share, self.whole_share),
                    burden.hamper,
                    burden.stuns,
                    burden.chokes,
                    dire,
                )
        first, last = (self.levels if rules.edition == "pools" else self.burdens).spans[key]
        self._injured[key] = {"first_row": first, "last_row": last, "levels_a_point": fineness, **dry}
        return self._injured[key]


def _link(levels: Array, first: int, levels_a_point: int) -> None:
    """Fill in where a turn's bleeding takes each level of a pool."""
    ranks, last = np.arange(len(levels)), len(levels) - 1
    bled = np.minimum(ranks + levels["points"].astype(np.int64) * levels_a_point, last)
    levels["bled"], levels["dries"] = first + bled, (bled == last) & (ranks < last)
    for field in _BORNE:
        levels[f"more_{field}"] = levels[field][bled] - levels[field]
