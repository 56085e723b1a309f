"""From a scenario to the kernel's tables, by asking the real rules."""

from collections import defaultdict
from math import lcm
from typing import Any

import numpy as np

from balafre.base import limits
from balafre.lab import budgets, melee, probes
from balafre.lab.scenario import Scenario
from balafre.lab.simulation import effect_tables
from balafre.lab.simulation.effect_tables import TYPES
from balafre.lab.simulation.formulas import formula
from balafre.lab.simulation.kernel import layout
from balafre.lab.simulation.kernel.layout import Array, Tables, records
from balafre.lab.simulation.shared_tables import KINDS, SharedTables, scaled
from balafre.lab.weapon_choice import complete_weapons, ranked_weapons
from balafre.rules import allowed, armour, attack, bleeding, checks, health, weapons, wounds
from balafre.rules.character import NO_WEAPON, PIECES, SUIT, Character, Check, Slot, Weapon
from balafre.rules.dice import parse_dice
from balafre.rules.ruleset.model import WEAPON_TYPES, Body, Rules

_ROUNDINGS = {"exact": layout.EXACT, "down": layout.DOWN, "up": layout.UP}
_NEVER = 1 << 30
Row = dict[str, Any]


def shared_tables_for(scenario: Scenario) -> SharedTables:
    held = [weapon for each in scenario.fighters for weapon in complete_weapons(each.sheet)]
    return SharedTables(
        scenario.rules, max((parse_dice(each.damage or "0").highest for each in held), default=0)
    )


def fill(scenario: Scenario, shared: SharedTables) -> Tables:
    builder = _Builder(scenario, shared)
    for side in scenario.sides:
        first = len(builder.rows["sheets"])
        for fighter in side.fighters:
            builder.add(fighter, side.aims.get(fighter.name))
        builder.rows["sides"].append(
            (first, first + len(side.fighters), melee.losses_to_flee(side) or _NEVER)
        )
    return builder.tables()


def covers_in(scenario: Scenario) -> list[tuple[int, Slot]]:
    """Each cover's wearer, by rank, and slot."""
    sheets = list(enumerate(each.sheet for each in scenario.fighters))
    pieces = [(rank, slot) for rank, sheet in sheets for slot in PIECES if getattr(sheet, slot)]
    return [*((rank, SUIT) for rank, _ in sheets), *pieces]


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


class _Builder:
    def __init__(self, scenario: Scenario, shared: SharedTables) -> None:
        self.scenario, self.rules, self.shared = scenario, scenario.rules, shared
        self.rows: defaultdict[str, list[Any]] = defaultdict(list)
        self.presets, self.effects = effect_tables.presets_in(scenario), effect_tables.effects_in(scenario)
        self.fleshes = effect_tables.fleshes_in(scenario)
        self.covers = {cover: row for row, cover in enumerate(covers_in(scenario))}
        # A minor's build is `None`.
        self.builds = [*self.rules.bodies, None]
        self.aims = list(dict.fromkeys([None, *(at for side in scenario.sides for at in side.aims.values())]))
        self.most_points = max(limits.MODIFIER, *map(effect_tables.most_points, self.effects))
        self.slots = 0

    def _extend(self, name: str, rows: list[Any]) -> tuple[int, int]:
        first = len(self.rows[name])
        self.rows[name] += rows
        return first, first + len(rows)

    def add(self, character: Character, aim: str | None) -> None:
        rules, sheet, unit = self.rules, character.sheet, _unit(self.rules, character)
        unusable, order = health.unusable_limbs(rules, character), limb_order(rules, character)
        unhurt, flesh = Character(sheet), [each.takes for each in self.fleshes].index(sheet.takes)
        dodges = [probes.defence(rules, each, None) for each in probes.shield_states(rules, unhurt)]
        # Refused if an effect's loss or gain could overflow.
        scaled(self.most_points * (limits.FACTOR if flesh else 1), unit)
        row: Row = {
            "unit": unit,
            "max_hp": scaled(health.max_hp(rules, character), unit),
            "regenerates": sheet.regenerates,
            "constitution": checks.target(character, Check("constitution")),
            "dodge": dodges[0],
            "bare_dodge": dodges[-1],
            "ca_bonus": armour.ca_bonus(unhurt),
            "first_aid": layout.NO_CHECK if sheet.first_aid is None else sheet.first_aid,
            "first_ranking": self.shared.ranking(sheet, self.fleshes),
            "first_aim": len(self.builds) * self.aims.index(aim),
            "first_slot": self.slots,
            "flesh": flesh,
            "first_factor": len(TYPES) * flesh,
            "build": self.builds.index(None if sheet.minor else sheet.body),
            "first_roll": 100 * self.builds.index(sheet.body),
            "minor": sheet.minor,
            "pieced": sheet.has_pieces and not sheet.minor,
            "brittle": sheet.relentless,
            "helps": not allowed.helper_refusal(rules, unhurt, "staunch"),
        }
        self.slots += len(character.effects) + len(self.presets)
        row["first_limb"], row["end_limb"] = self._extend("intact", [limb not in unusable for limb in order])
        limbs = {limb: rank for rank, limb in enumerate(order, row["first_limb"])}
        held = [self._weapon(character, each, limbs) for each in ranked_weapons(rules, sheet)]
        row["first_weapon"], row["end_weapon"] = self._extend("weapons", held)
        row["hand"], _ = self._extend("weapons", [self._weapon(character, NO_WEAPON, limbs)])
        shield_arms = [limbs[arm] for arm in probes.shield_arms(rules, character)]
        row["first_shield_grip"], row["end_shield_grip"] = self._extend("grips", shield_arms)
        row["first_impact"], row["last_impact"] = self.shared.impacts_on(character, None, unit)
        waiting = [
            (checks.target(character, check), *probes.stakes_of(rules, character, check))
            for check in character.checks
        ]
        row["first_waiting"], row["end_waiting"] = self._extend("waiting", waiting)
        row["first_part"], row["end_part"] = self._parts(character, unit, limbs)
        self.rows["sheets"].append(row)

    def _weapon(self, character: Character, weapon: Weapon, limbs: dict[str | None, int]) -> Row:
        grips = [limbs[arm] for arm in weapons.arms_for(self.rules, character, weapon)] or [limbs[None]]
        every, kind = weapon.hands != "either", probes.armour_kind(weapon.type)
        row: Row = formula(self.rows["terms"], weapon.damage)
        row["first_grip"], row["end_grip"] = self._extend("grips", grips)
        return row | {
            "skill": weapon.skill or 0,
            "kind": KINDS.index(kind),
            "type": TYPES.index(weapon.type or WEAPON_TYPES[0]),
            "effect": self.effects[self.presets[weapon.effect]] if weapon.effect else 0,
            "located": kind is not None,
            "one": grips[0],
            "other": grips[-1],
            "every": every,
            "plain": len(grips) <= (1 if every else 2),
        }

    def _parts(self, character: Character, unit: int, limbs: dict[str | None, int]) -> tuple[int, int]:
        rules, parts, owner = self.rules, list[Row](), len(self.rows["sheets"])
        places = {} if character.sheet.minor else health.body_of(rules, character).locations
        zones: dict[str, Row] = {}
        gains = effect_tables.may_gain(character, self.presets.values())
        for location, place in places.items():
            if place.zone not in zones:
                steps, cost = bleeding.draft(rules, place.zone)
                zone = zones[place.zone] = {
                    "bleed_steps": 0 if character.sheet.bloodless else steps,
                    "point_loss": scaled(cost * steps, unit) // max(steps, 1),
                }
                zone["first_impact"], zone["last_impact"] = self.shared.impacts_on(
                    character, place.zone, unit
                )
                zone["serious"], zone["critical"] = wounds.least_damage(
                    rules, character.sheet.score, place.zone
                )
            cover = self.covers[owner, armour.slot_at(rules, character, location)]
            own = {"owner": owner, "limb": limbs[place.limb], "cover": cover}
            parts.append(zones[place.zone] | own | self.shared.injuries_to(character, location, gains))
        return self._extend("parts", parts)

    def _aim(self, location: str | None, build: str | None) -> tuple[int, int]:
        costs = attack.aim_costs(self.rules, self.rules.bodies[build]) if build and location else {}
        return (list(costs).index(location), costs[location]) if location in costs else (layout.UNROLLED, 0)

    def _law(self) -> Row:
        scenario, rules, fighters = self.scenario, self.rules, self.scenario.fighters
        asphyxia = rules.settings.suffocation_turns is not None
        unusual = any(each.sheet.has_pieces or each.sheet.takes or each.sheet.relentless for each in fighters)
        return {
            "light_per_serious": rules.wounds.light_per_serious,
            "serious_per_critical": rules.wounds.serious_per_critical,
            "whole_share": self.shared.whole_share,
            "check_die": rules.health.check_die,
            "aftermath": budgets.AFTERMATH,
            "clotting": rules.settings.clotting or 0,
            "rounding": _ROUNDINGS[rules.settings.rounding],
            "pools": rules.edition == "pools",
            "body_merging": rules.settings.merging == "body",
            "asphyxia": asphyxia,
            "eventful": asphyxia or len(self.effects) > 1 or any(each.sheet.regenerates for each in fighters),
            "fresh": all(is_fresh(rules, each) for each in fighters),
            "intricate": unusual or bool(self.presets or self.aims[1:]),
            "fleeing": any(side.flees for side in scenario.sides),
            "tends": scenario.tends,
        }

    def tables(self) -> Tables:
        rules, rows, shared, fighters = self.rules, self.rows, self.shared, self.scenario.fighters
        covers = [shared.cover(armour.worn(fighters[rank].sheet, slot)) for rank, slot in self.covers]
        effects = [
            effect_tables.effect_row(rules, each, [*self.presets.values()], rows["terms"], rows["formulas"])
            for each in self.effects
        ]
        return Tables(
            law=records([self._law()], layout.LAW),
            sides=np.array(rows["sides"], layout.SIDE),
            sheets=records(rows["sheets"], layout.SHEET),
            weapons=records(rows["weapons"], layout.WEAPON),
            grips=np.array(rows["grips"], np.uint32),
            terms=np.array(rows["terms"], layout.TERM),
            rankings=shared.rankings.array(),
            aims=np.array([self._aim(at, build) for at in self.aims for build in self.builds], layout.AIM),
            factors=np.array(
                [row for each in self.fleshes for row in effect_tables.factor_rows(each)], layout.FACTOR
            ),
            effects=records(effects, layout.EFFECT),
            formulas=records(rows["formulas"], layout.FORMULA),
            covers=records(covers, layout.COVER),
            deflections=np.array(shared.deflections, np.int32),
            soaks=shared.soaks.array(),
            impacts=shared.impacts.array(),
            waiting=np.array(rows["waiting"], layout.WAITING),
            d100=np.concatenate([_d100(body) for body in rules.bodies.values()]),
            parts=records(rows["parts"], layout.PART),
            levels=shared.levels.array(),
            burdens=shared.burdens.array(),
            intact=np.array(rows["intact"], np.bool_),
        )
