"""From a scenario to the kernel's tables, by asking the real rules."""

from collections import defaultdict
from collections.abc import Iterator
from math import lcm
from typing import Any

import numpy as np

from balafre.lab import budgets, melee, probes
from balafre.lab.scenario import Scenario
from balafre.lab.simulation.kernel import layout
from balafre.lab.simulation.kernel.layout import Array, Tables, records
from balafre.lab.simulation.shared_tables import KINDS, SharedTables, scaled
from balafre.lab.weapon_choice import ranked_weapons
from balafre.rules import armour, bleeding, checks, countdown, health, weapons, wounds
from balafre.rules.character import Character, Check, Weapon
from balafre.rules.dice import Dice, parse_dice
from balafre.rules.ruleset.model import Body, Rules

_ROUNDINGS = {"exact": layout.EXACT, "down": layout.DOWN, "up": layout.UP}
_NEVER = 1 << 30
Row = dict[str, Any]


def shared_tables_for(scenario: Scenario) -> SharedTables:
    held = [weapon for each in scenario.fighters for weapon in ranked_weapons(each.sheet)]
    return SharedTables(
        scenario.rules, max((parse_dice(each.damage or "0").highest for each in held), default=0)
    )


def fill(scenario: Scenario, shared: SharedTables) -> Tables:
    builder = _Builder(scenario.rules, shared)
    for side in scenario.sides:
        first = len(builder.rows["sheets"])
        for fighter in side.fighters:
            builder.add(fighter)
        builder.rows["sides"].append(
            (first, first + len(side.fighters), melee.losses_to_flee(side) or _NEVER)
        )
    return builder.tables(scenario)


def limb_order(rules: Rules, character: Character) -> list[str | None]:
    """`None` stands for the rest of the body, which is never hindered and holds what needs no hand."""
    return [None, *health.body_of(rules, character).limbs]


def is_fresh(rules: Rules, character: Character) -> bool:
    """Whoever is not starts under an alarm, and the kernel sorts them out."""
    return character == Character(character.sheet) and melee.in_the_fight(rules, character)


def _unit(rules: Rules, character: Character) -> int:
    """Every amount of global PV that this character can have is a whole number of 1/unit."""
    amounts = [character.lost, health.max_hp(rules, character), health.death_limit(rules, character)]
    for key, zone in rules.zones.items():
        amounts += [zone.factor, bleeding.draft(rules, key)[1]]
    return lcm(*(amount.denominator for amount in amounts))


def _d100(body: Body) -> Array:
    """The rank of the location for each face."""
    ranks = np.zeros(100, np.uint8)
    for rank, place in enumerate(body.locations.values()):
        ranks[place.d100[0] - 1 : place.d100[1]] = rank
    return ranks


def _dice_terms(dice: Dice) -> list[tuple[int, ...]]:
    each = [(layout.DIE, faces, 1 if count > 0 else -1, 1, 1) for count, faces in dice.groups]
    return [term for term, (count, _) in zip(each, dice.groups, strict=True) for _ in range(abs(count))]


def _start(dice: Dice) -> int:
    """The kernel's dice count from 0."""
    return dice.bonus + sum(count for count, _ in dice.groups)


def _scaled_terms(dice: Dice) -> Iterator[tuple[int, ...]]:
    for term in dice.scaled:
        yield layout.OPEN, 0, _start(term.dice), 1, 1
        yield from _dice_terms(term.dice)
        yield from _scaled_terms(term.dice)
        yield layout.CLOSE, 0, term.times, term.over, term.sign


class _Builder:
    def __init__(self, rules: Rules, shared: SharedTables) -> None:
        self.rules, self.shared = rules, shared
        self.rows: defaultdict[str, list[Any]] = defaultdict(list)

    def _extend(self, name: str, rows: list[Any]) -> tuple[int, int]:
        first = len(self.rows[name])
        self.rows[name] += rows
        return first, first + len(rows)

    def add(self, character: Character) -> None:
        rules, sheet, unit = self.rules, character.sheet, _unit(self.rules, character)
        unusable, order = health.unusable_limbs(rules, character), limb_order(rules, character)
        row: Row = {
            "unit": unit,
            "max_hp": scaled(health.max_hp(rules, character), unit),
            "constitution": checks.target(character, Check("constitution")),
            "minor": sheet.minor,
            "barred": not melee.in_the_fight(rules, Character(sheet, effects=character.effects)),
            "affected": bool(character.effects),
            **self.shared.soaks_of(character),
        }
        row["first_limb"], row["end_limb"] = self._extend("intact", [limb not in unusable for limb in order])
        limbs = {limb: rank for rank, limb in enumerate(order, row["first_limb"])}
        held = [self._weapon(character, each, limbs) for each in ranked_weapons(sheet) or [Weapon("")]]
        row["first_weapon"], row["end_weapon"] = self._extend("weapons", held)
        shield_arms = [limbs[arm] for arm in probes.shield_arms(rules, character)]
        row["first_shield_grip"], row["end_shield_grip"] = self._extend("grips", shield_arms)
        row["first_phase"], _ = self._extend("phases", list(self._phases(character, unit)))
        row["first_impact"], row["last_impact"] = self.shared.impacts_on(character, None, unit)
        waiting = [
            (checks.target(character, check), probes.failure_kills(rules, character, check))
            for check in character.checks
        ]
        row["first_waiting"], row["end_waiting"] = self._extend("waiting", waiting)
        row["first_roll"] = 100 * list(rules.bodies).index(sheet.body)
        row["first_part"], row["end_part"] = self._parts(character, unit, limbs)
        self.rows["sheets"].append(row)

    def _formula(self, typed: str, unit: int = 1) -> Row:
        """Refused if its total, in multiples of 1/`unit`, could overflow."""
        scaled((dice := parse_dice(typed)).highest, unit)
        first, middle = self._extend("terms", _dice_terms(dice))
        _, end = self._extend("terms", list(_scaled_terms(dice)))
        return {"bonus": _start(dice), "first_term": first, "first_scaled": middle, "end_term": end}

    def _weapon(self, character: Character, weapon: Weapon, limbs: dict[str | None, int]) -> Row:
        grips = [limbs[arm] for arm in weapons.arms_for(self.rules, character, weapon)] or [limbs[None]]
        every, kind = weapon.hands != "either", probes.armour_kind(weapon.type)
        row = self._formula(weapon.damage or "0")
        row["first_grip"], row["end_grip"] = self._extend("grips", grips)
        return row | {
            "skill": weapon.skill or 0,
            "kind": KINDS.index(kind),
            "located": kind is not None,
            "one": grips[0],
            "other": grips[-1],
            "every": every,
            "plain": len(grips) <= (1 if every else 2),
        }

    def _phases(self, character: Character, unit: int) -> Iterator[Row]:
        """One until the first effect ends, another until the next does, and so on."""
        ends = sorted({effect.turns for effect in character.effects if effect.turns})
        for begun, last in zip([0, *ends], [*ends, _NEVER], strict=True):
            now = countdown.aged(Character(character.sheet, effects=character.effects), begun)
            row: Row = {
                "last_turn": last,
                "hamper": health.effect_penalty(now),
                "ca_bonus": armour.ca_bonus(now),
                "first_stance": self.shared.stances_of(now),
                "helpless": not health.can_act(self.rules, now),
                "losing": melee.losing(now),
                "gaining": melee.gaining(now),
            }
            losses = [self._formula(each.lose, unit) for each in now.effects if each.lose]
            gains = [self._formula(each.gain, unit) for each in now.effects if each.gain]
            row["first_loss"], row["end_gain"] = self._extend("formulas", losses + gains)
            yield row | {"first_gain": row["first_loss"] + len(losses)}

    def _parts(self, character: Character, unit: int, limbs: dict[str | None, int]) -> tuple[int, int]:
        rules, parts = self.rules, list[Row]()
        places = {} if character.sheet.minor else health.body_of(rules, character).locations
        zones: dict[str, Row] = {}
        for location, place in places.items():
            if place.zone not in zones:
                steps, cost = bleeding.draft(rules, place.zone)
                zone = zones[place.zone] = {
                    "bleed_steps": steps,
                    "point_loss": scaled(cost * steps, unit) // max(steps, 1),
                }
                zone["first_impact"], zone["last_impact"] = self.shared.impacts_on(
                    character, place.zone, unit
                )
                zone["serious"], zone["critical"] = wounds.least_damage(
                    rules, character.sheet.score, place.zone
                )
            own = {"owner": len(self.rows["sheets"]), "limb": limbs[place.limb]}
            parts.append(zones[place.zone] | own | self.shared.injuries_to(character, location))
        return self._extend("parts", parts)

    def tables(self, scenario: Scenario) -> Tables:
        rules, rows, shared = self.rules, self.rows, self.shared
        asphyxia = rules.settings.suffocation_turns is not None
        law = {
            "light_per_serious": rules.wounds.light_per_serious,
            "serious_per_critical": rules.wounds.serious_per_critical,
            "whole_share": shared.whole_share,
            "check_die": rules.health.check_die,
            "aftermath": budgets.AFTERMATH,
            "rounding": _ROUNDINGS[rules.settings.rounding],
            "pools": rules.edition == "pools",
            "body_merging": rules.settings.merging == "body",
            "asphyxia": asphyxia,
            "eventful": asphyxia or any(each.effects for each in scenario.fighters),
            "fresh": all(is_fresh(rules, each) for each in scenario.fighters),
            "fleeing": any(side.flees for side in scenario.sides),
            "tends": scenario.tends,
        }
        return Tables(
            law=records([law], layout.LAW),
            sides=np.array(rows["sides"], layout.SIDE),
            sheets=records(rows["sheets"], layout.SHEET),
            weapons=records(rows["weapons"], layout.WEAPON),
            grips=np.array(rows["grips"], np.uint32),
            terms=np.array(rows["terms"], layout.TERM),
            phases=records(rows["phases"], layout.PHASE),
            formulas=records(rows["formulas"], layout.FORMULA),
            guards=shared.guards.array(),
            soaks=shared.soaks.array(),
            impacts=shared.impacts.array(),
            waiting=np.array(rows["waiting"], layout.WAITING),
            d100=np.concatenate([_d100(body) for body in rules.bodies.values()]),
            parts=records(rows["parts"], layout.PART),
            levels=shared.levels.array(),
            burdens=shared.burdens.array(),
            intact=np.array(rows["intact"], np.bool_),
        )
