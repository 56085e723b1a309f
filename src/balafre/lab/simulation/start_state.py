"""The kernel's state as a fight opens, with whatever the fighters have already suffered."""

from itertools import accumulate
from typing import Any

import numpy as np

from balafre.base import limits
from balafre.lab import probes
from balafre.lab.scenario import Scenario
from balafre.lab.simulation.effect_tables import effects_in, may_gain, presets_in
from balafre.lab.simulation.kernel import layout
from balafre.lab.simulation.kernel.blows import dress
from balafre.lab.simulation.kernel.layout import State, Tables
from balafre.lab.simulation.shared_tables import scaled
from balafre.lab.simulation.tables import covers_in, is_fresh, limb_order
from balafre.rules import armour, bleeding, health
from balafre.rules.character import Character
from balafre.rules.ruleset.model import GRADES, Rules


def start_state(scenario: Scenario, tables: Tables) -> State:
    cast, count, rows = scenario.fighters, len(tables.sheets), effects_in(scenario)
    presets = presets_in(scenario).values()
    pools = len(tables.parts) if scenario.rules.edition == "pools" else 0
    wounded = len(tables.parts) - pools
    state = State(
        cursor=np.zeros(1, layout.CURSOR),
        fighters=np.zeros(count, layout.FIGHTER),
        limbs=np.zeros(len(tables.intact), np.int64),
        wear=np.zeros(len(tables.covers), layout.WEAR),
        slots=np.zeros(tables.sheets[-1]["first_slot"] + len(cast[-1].effects) + len(presets), layout.SLOT),
        pools=np.zeros(pools, layout.POOL),
        flowing=np.zeros(pools + 1, np.uint32),
        wounded=np.zeros(wounded, layout.WOUNDED),
        wounds=np.zeros((wounded, len(GRADES)), np.int32),
        standing=np.tile(np.arange(count, dtype=np.uint32), 2),
        bounds=np.array([0, *accumulate(len(side.fighters) for side in scenario.sides)], np.uint32),
        fled=np.zeros(len(scenario.sides), np.bool_),
        order=np.zeros(count, np.uint32),
        sums=np.zeros(2 * limits.DICE_DEPTH, np.int64),
    )
    state.pools["level"] = tables.parts["first_row"][:pools]
    side = state.fighters["side"] = np.repeat(range(len(scenario.sides)), np.diff(state.bounds))
    state.fighters["first_enemy"] = state.bounds[side + 1]
    state.fighters["enemies"] = count - np.diff(state.bounds)[side]
    sheets, fighters = tables.sheets.view(np.recarray), state.fighters.view(np.recarray)
    covers, wears = tables.covers.view(np.recarray), state.wear.view(np.recarray)
    for (rank, slot), cover, wear in zip(covers_in(scenario), covers, wears, strict=True):
        wear["outer_pd"], wear["inner_pd"] = [
            0,
            0,
            *armour.pd_left(scenario.rules, cast[rank], slot).values(),
        ][-2:]
        dress.py_func(cover, wear)  # type: ignore[attr-defined]
    for character, sheet, who in zip(cast, sheets, fighters, strict=True):
        _stand(scenario.rules, character, sheet, who)
        for at, effect in enumerate(character.effects, sheet["first_slot"]):
            state.slots[at] = rows[effect], effect.turns or layout.LASTING, effect.overtime
        limbs = limb_order(scenario.rules, character)
        for part in character.maimed:
            limb = health.place_of(scenario.rules, character, part).limb
            state.limbs[sheet["first_limb"] + limbs.index(limb)] = layout.DISABLED
        _injure(scenario.rules, character, tables, state, sheet, who, may_gain(character, presets))
    return state


def _stand(rules: Rules, character: Character, sheet: Any, who: Any) -> None:
    """Effects are left for the kernel to add up, under the alarm."""
    who["death"] = scaled(health.death_limit(rules, character), int(sheet["unit"]))
    who["hp"] = who["death"] if character.dead else scaled(health.hp(rules, character), int(sheet["unit"]))
    who["weapon"], who["end_slot"] = sheet["first_weapon"], sheet["first_slot"] + len(character.effects)
    who["dodge"], who["ca_bonus"] = sheet["dodge"], sheet["ca_bonus"]
    who["gaining"], who["seared"] = sheet["regenerates"] > 0, character.seared
    who["stuns"] = character.fainted
    who["breath"] = max(0, (rules.settings.suffocation_turns or 0) - character.turns_suffocating)
    who["fit"] = who["standing"] = True
    who["alarm"] = 0 if is_fresh(rules, character) else layout.AT_ONCE


def _injure(
    rules: Rules, character: Character, tables: Tables, state: State, sheet: Any, who: Any, gains: bool
) -> None:
    flows, locations = bleeding.flows(rules, character), health.body_of(rules, character).locations
    for at, location in zip(range(sheet["first_part"], sheet["end_part"]), locations, strict=False):
        if location not in character.injuries:
            continue
        part, injury = tables.parts[at], character.injury(location)
        first, last = int(part["first_row"]), int(part["last_row"])
        points = flows[location].points if location in flows else 0
        turns = min(injury.turns_bled, rules.settings.clotting or 0)
        who["rate"] += points * int(part["point_loss"])
        if rules.edition == "pools":
            least, fineness = probes.pool_range(rules, character, location, gains)
            level = min(first + int((injury.lost - least) * fineness), last)
            state.pools[at] = (level, turns, points > 0, False)
            state.flowing[state.cursor["flowing"]] = at
            state.cursor["flowing"] += points > 0
            limb, hamper = tables.levels["limb"][level], tables.levels["hamper"][level]
            who["stuns"] += part["stuns"] * (level == last)
        else:
            burdens = tables.burdens[first : last + 1]
            state.wounds[at] = counts = [injury.count(grade) for grade in GRADES]
            state.wounded[at] = (
                burdens["share"] @ counts,
                points * int(part["point_loss"]),
                turns,
                not injury.staunched,
            )
            limb, hamper = burdens["limb"] @ counts, burdens["hamper"] @ counts
            who["stuns"] += burdens["stuns"] @ counts
            who["chokes"] += burdens["chokes"] @ counts
        state.limbs[part["limb"]] += limb
        who["hamper"] += hamper
