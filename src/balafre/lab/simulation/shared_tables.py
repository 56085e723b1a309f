"""Tables that fighters of one build share: what their armour stops, and what gets through does."""

from collections.abc import Hashable, Sequence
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
from balafre.lab.weapon_choice import ranked_weapons
from balafre.rules import armour, creatures, health, pools
from balafre.rules.character import Character, Sheet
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
        self.rankings = _Table(np.dtype(np.uint8), budgets.RANKINGS, "lab.error.too-many-rankings")
        self.deflections: list[int] = []
        self.soaks = _Table(layout.SOAK, budgets.SOAKS, "lab.error.too-much-armour")
        self._covers: dict[str | None, dict[str, int]] = {}
        self.impacts = _Table(layout.IMPACT, budgets.IMPACTS, "lab.error.too-many-impacts")
        self._injured: dict[Hashable, dict[str, int]] = {}
        self.levels = _Table(layout.LEVEL, budgets.POOL_POINTS, "lab.error.pools-too-large")
        self.burdens = _Table(layout.BURDEN, budgets.POOL_POINTS, "lab.error.pools-too-large")
        shares = rules.wounds.shares.values() if rules.edition == "wounds" else ()
        self.whole_share = lcm(*(share.denominator for share in shares))
        # Shares add up over every wound that a part can take in a fight.
        scaled(self.whole_share, 2**16)

    def cover(self, row: str | None) -> dict[str, int]:
        """A row of the armour table, as a suit or as a piece. A lone layer counts as the inner one."""
        if row in self._covers:
            return self._covers[row]
        rules, new, full = self._rules, Character(Sheet("", 1, row)), armour.full_pd(self._rules, row)
        states = list(probes.wear_states(rules, new))
        deflections = [armour.deflection(rules, worn, kind) for worn in states for kind in KINDS]
        most = max(
            sum(armour.absorption(rules, worn, self._highest, kind).pieces.values())
            for worn in states
            for kind in WEAPON_TYPES
        )
        tops = [min(pd, max(1, most)) for pd in full.values()]
        outer, inner = [0, 0, *tops][-2:]
        stride = (most + 1) * len(KINDS)
        rows = self.soaks.reserve(row, prod(top + 1 for top in tops) * stride).reshape(-1, stride)
        for soaks, left in zip(rows, product(*(range(top + 1) for top in tops)), strict=True):
            worn = replace(new, wear={layer: full[layer] - pd for layer, pd in zip(full, left, strict=True)})
            stopped = (
                armour.absorption(rules, worn, *blow).pieces for blow in product(range(most + 1), KINDS)
            )
            soaks[:] = [(0, 0, *(each.get(layer, 0) for layer in full))[-2:] for each in stopped]
        self._covers[row] = {
            "first_soak": self.soaks.spans[row][0],
            "first_deflection": len(self.deflections),
            "most_stopped": most,
            "outer_top": outer,
            "inner_top": inner,
            "outer_stride": (inner + 1) * stride,
            "inner_stride": stride,
        }
        self.deflections += deflections * (4 // len(states))
        return self._covers[row]

    def ranking(self, sheet: Sheet, targets: Sequence[Sheet]) -> int:
        """For each target in turn, the ranks that the weapons have against the first, the best one first."""
        key = (sheet.weapons, *(each.takes for each in targets))
        if key not in self.rankings.spans:
            usual = ranked_weapons(self._rules, sheet, targets[0])
            rows = self.rankings.reserve(key, len(usual) * len(targets))
            rows[:] = [
                usual.index(each) for target in targets for each in ranked_weapons(self._rules, sheet, target)
            ]
        return self.rankings.spans[key][0]

    def impacts_on(self, character: Character, zone: ZoneId | None, unit: int) -> tuple[int, int]:
        sheet = character.sheet
        highest = max(
            [self._highest, *(creatures.taken(sheet, kind, self._highest) for kind, _ in sheet.takes)]
        )
        key = (probes.nature(sheet), sheet.resistance, zone, unit, highest)
        if key not in self.impacts.spans:
            impacts = probes.Impacts(self._rules, sheet, zone, highest)
            rows = self.impacts.reserve(key, impacts.top + 1)
            rows[:] = [
                (scaled(impact.loss, unit), layout.NO_CHECK if impact.resist is None else impact.resist)
                for impact in impacts.rows()
            ]
        return self.impacts.spans[key]

    def injuries_to(self, character: Character, location: str, gains: bool) -> dict[str, int]:
        """A pool's levels and what its running dry brings, or the burden of each grade of wound."""
        sheet, place = character.sheet, health.place_of(self._rules, character, location)
        lost, fineness = probes.pool_range(self._rules, character, location, gains)
        numbers = place.pool if self._rules.edition == "pools" else place.effects
        key = (probes.nature(sheet), place.zone, numbers, lost, fineness)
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
