"""The kernel's state as a fight opens, with whatever the fighters have already suffered."""

from itertools import accumulate
from typing import Any

import numpy as np

from balafre.base import limits
from balafre.lab import probes
from balafre.lab.scenario import Scenario
from balafre.lab.simulation.kernel import layout
from balafre.lab.simulation.kernel.blows import dress
from balafre.lab.simulation.kernel.layout import State, Tables
from balafre.lab.simulation.shared_tables import scaled
from balafre.lab.simulation.tables import is_fresh, limb_order
from balafre.rules import armour, bleeding, health
from balafre.rules.character import Character
from balafre.rules.ruleset.model import GRADES, Rules


def start_state(scenario: Scenario, tables: Tables) -> State:
    count = len(tables.sheets)
    pools = len(tables.parts) if scenario.rules.edition == "pools" else 0
    wounded = len(tables.parts) - pools
    state = State(
        cursor=np.zeros(1, layout.CURSOR),
        fighters=np.zeros(count, layout.FIGHTER),
        limbs=np.zeros(len(tables.intact), np.int64),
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
    for character, sheet, who in zip(scenario.fighters, sheets, fighters, strict=True):
        _stand(scenario.rules, character, sheet, tables.phases[sheet["first_phase"]], who)
        dress.py_func(sheet, who)  # type: ignore[attr-defined]
        limbs = limb_order(scenario.rules, character)
        for part in character.maimed:
            limb = health.place_of(scenario.rules, character, part).limb
            state.limbs[sheet["first_limb"] + limbs.index(limb)] = layout.DISABLED
        _injure(scenario.rules, character, tables, state, sheet, who)
    return state


def _stand(rules: Rules, character: Character, sheet: Any, phase: Any, who: Any) -> None:
    outer, inner = [0, 0, *armour.pd_left(rules, character).values()][-2:]
    who["death"] = scaled(health.death_limit(rules, character), int(sheet["unit"]))
    who["hp"] = who["death"] if character.dead else scaled(health.hp(rules, character), int(sheet["unit"]))
    who["outer_pd"], who["inner_pd"] = outer, inner
    who["weapon"], who["phase"], who["stance"] = (
        sheet["first_weapon"],
        sheet["first_phase"],
        phase["first_stance"],
    )
    who["hamper"], who["ca_bonus"] = phase["hamper"], phase["ca_bonus"]
    who["stuns"] = character.fainted
    who["breath"] = max(0, (rules.settings.suffocation_turns or 0) - character.turns_suffocating)
    who["fit"] = who["standing"] = who["acts"] = True
    who["alarm"] = 0 if is_fresh(rules, character) else layout.AT_ONCE


def _injure(rules: Rules, character: Character, tables: Tables, state: State, sheet: Any, who: Any) -> None:
    flows, locations = bleeding.flows(rules, character), health.body_of(rules, character).locations
    for at, location in zip(range(sheet["first_part"], sheet["end_part"]), locations, strict=False):
        if location not in character.injuries:
            continue
        part, injury = tables.parts[at], character.injury(location)
        first, last = int(part["first_row"]), int(part["last_row"])
        points = flows[location].points if location in flows else 0
        who["rate"] += points * int(part["point_loss"])
        if rules.edition == "pools":
            least, fineness = probes.pool_range(rules, character, location)
            level = min(first + int((injury.lost - least) * fineness), last)
            state.pools[at] = (level, points > 0)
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
                not injury.staunched,
            )
            limb, hamper = burdens["limb"] @ counts, burdens["hamper"] @ counts
            who["stuns"] += burdens["stuns"] @ counts
            who["chokes"] += burdens["chokes"] @ counts
        state.limbs[part["limb"]] += limb
        who["hamper"] += hamper
