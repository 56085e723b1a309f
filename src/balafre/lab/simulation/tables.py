"""From a scenario to the kernel's tables, by asking the real rules."""

from collections import defaultdict
from math import lcm
from typing import Any

import numpy as np

from balafre.lab import probes
from balafre.lab.scenario import Scenario
from balafre.lab.simulation.kernel import layout
from balafre.lab.simulation.kernel.layout import Tables, records
from balafre.lab.simulation.shared_tables import Shelves, scaled
from balafre.rules import armour, bleeding, checks, health, wounds
from balafre.rules.character import Character, Check
from balafre.rules.dice import Dice, parse_dice
from balafre.rules.ruleset.model import WEAPON_TYPES, Rules

_KINDS = (*WEAPON_TYPES, None)
_ROUNDINGS = {"exact": layout.EXACT, "down": layout.DOWN, "up": layout.UP}


def fill(scenario: Scenario) -> Tables:
    builder = _Builder(scenario.rules, max(_weapon(fighter).highest for fighter in scenario.fighters))
    for number, side in enumerate(scenario.sides):
        for fighter in side.fighters:
            builder.add(fighter, number)
    return builder.tables()


def limb_order(rules: Rules, character: Character) -> tuple[list[str | None], int]:
    """The limbs, and how many of the first are arms. `None` stands for the trunk, which bites if need be."""
    limbs = health.body_of(rules, character).limbs
    arms: list[str | None] = [key for key, limb in limbs.items() if limb.role == "arm"]
    return [*arms, None, *(key for key in limbs if key not in arms)], len(arms) or 1


def _weapon(character: Character) -> Dice:
    return parse_dice(character.sheet.damage or "0")


def _unit(rules: Rules, character: Character) -> int:
    """Every amount of global PV that this character can have is a whole number of 1/unit."""
    amounts = [health.hp(rules, character), health.death_limit(rules, character)]
    for key, zone in rules.zones.items():
        amounts += [zone.factor, bleeding.draft(rules, key)[1]]
    return lcm(*(amount.denominator for amount in amounts))


class _Builder:
    def __init__(self, rules: Rules, highest: int) -> None:
        self.rules = rules
        self.shelves = Shelves(rules, highest)
        self.rows: defaultdict[str, list[Any]] = defaultdict(list)

    def _extend(self, name: str, rows: list[Any]) -> tuple[int, int]:
        first = len(self.rows[name])
        self.rows[name] += rows
        return first, first + len(rows)

    def add(self, character: Character, side: int) -> None:
        rules, sheet, weapon = self.rules, character.sheet, _weapon(character)
        unit, (limbs, arms) = _unit(rules, character), limb_order(rules, character)
        row: dict[str, Any] = {
            "unit": unit,
            "skill": sheet.skill or 0,
            "bonus": weapon.bonus,
            "ca_bonus": sheet.ca_bonus,
            "constitution": checks.target(character, Check("constitution")),
            "side": side,
            "kind": _KINDS.index(probes.armour_kind(sheet.type)),
            "minor": sheet.minor,
        }
        dice = [faces if count > 0 else -faces for count, faces in weapon.groups for _ in range(abs(count))]
        row["first_die"], row["end_die"] = self._extend("dice", dice)
        row["first_guard"], _ = self._extend("guards", self._guards(character))
        row["first_impact"], row["last_impact"] = self.shelves.impacts_on(character, None, unit)
        waiting = [
            (checks.target(character, check), probes.failure_kills(rules, character, check))
            for check in character.checks
        ]
        row["first_waiting"], row["end_waiting"] = self._extend("waiting", waiting)
        unusable = health.unusable_limbs(rules, character)
        first, row["end_limb"] = self._extend("intact", [limb not in unusable for limb in limbs])
        row["first_limb"], row["last_arm"], row["many_arms"] = first, first + arms - 1, arms > 2
        row["first_part"], row["end_part"] = self._parts(character, unit, limbs, first)
        self.rows["sheets"].append(row)

    def _guards(self, character: Character) -> list[tuple[int, int, int]]:
        """A lone piece counts as the inner one."""
        rules, guards = self.rules, []
        pieces = list(armour.full_pd(rules, character.sheet.armour))
        for worn in list(probes.wear_states(rules, character)) * (4 >> len(pieces)):
            row = armour.working_row(rules, worn)
            for kind in _KINDS:
                ca = row.against(kind).ca if row and kind else 0
                outer = rules.armours[pieces[0]].against(kind).ca if len(pieces) > 1 and kind else 0
                guards.append((probes.defence(rules, worn, kind), ca, outer))
        return guards

    def _parts(self, character: Character, unit: int, limbs: list[str | None], first: int) -> tuple[int, int]:
        rules, parts, d100 = self.rules, list[dict[str, Any]](), [0] * 100
        places = {} if character.sheet.minor else health.body_of(rules, character).locations
        for location, place in places.items():
            low, high = place.d100
            d100[low - 1 : high] = [len(self.rows["parts"]) + len(parts)] * (high - low + 1)
            steps, cost = bleeding.draft(rules, place.zone)
            part: dict[str, Any] = {
                "owner": len(self.rows["sheets"]),
                "limb": first + limbs.index(place.limb),
                "bleed_steps": steps,
                "point_loss": scaled(cost * steps, unit) // max(steps, 1),
            }
            part["first_impact"], part["last_impact"] = self.shelves.impacts_on(character, place.zone, unit)
            part["first_burden"], part["last_burden"] = self.shelves.burdens_of(character, location, unit)
            part["serious"], part["critical"] = wounds.least_damage(rules, character.sheet.score, place.zone)
            parts.append(part)
        self.rows["d100"].append(d100)
        return self._extend("parts", parts)

    def tables(self) -> Tables:
        rules, rows = self.rules, self.rows
        law = {
            "light_per_serious": rules.wounds.light_per_serious,
            "serious_per_critical": rules.wounds.serious_per_critical,
            "whole_share": self.shelves.whole_share,
            "check_die": rules.health.check_die,
            "rounding": _ROUNDINGS[rules.settings.rounding],
            "pools": rules.edition == "pools",
            "body_merging": rules.settings.merging == "body",
            "asphyxia": rules.settings.suffocation_turns is not None,
        }
        return Tables(
            law=records([law], layout.LAW),
            sheets=records(rows["sheets"], layout.SHEET),
            dice=np.array(rows["dice"], np.int32),
            guards=np.array(rows["guards"], layout.GUARD),
            impacts=self.shelves.impacts.array(),
            waiting=np.array(rows["waiting"], layout.WAITING),
            d100=np.array(rows["d100"], np.uint32),
            parts=records(rows["parts"], layout.PART),
            burdens=self.shelves.burdens.array(),
            intact=np.array(rows["intact"], np.bool_),
        )
