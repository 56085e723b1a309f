"""The kernel's state as a fight opens, with whatever the fighters have already suffered."""

from itertools import accumulate
from typing import Any

import numpy as np

from balafre.lab.scenario import Scenario
from balafre.lab.simulation.kernel import layout
from balafre.lab.simulation.kernel.layout import State, Tables
from balafre.lab.simulation.shared_tables import scaled
from balafre.lab.simulation.tables import limb_order
from balafre.rules import armour, bleeding, health
from balafre.rules.character import Character
from balafre.rules.ruleset.model import GRADES, Rules


def opening(scenario: Scenario, tables: Tables) -> State:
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
        standing=np.arange(count, dtype=np.uint32),
        bounds=np.array([0, *accumulate(len(side.fighters) for side in scenario.sides)], np.uint32),
        order=np.zeros(count, np.uint32),
    )
    for character, sheet, who in zip(scenario.fighters, tables.sheets, state.fighters, strict=True):
        _stand(scenario.rules, character, sheet, who)
        limbs, _ = limb_order(scenario.rules, character)
        for part in character.maimed:
            limb = health.place_of(scenario.rules, character, part).limb
            state.limbs[sheet["first_limb"] + limbs.index(limb)] = layout.DISABLED
        _injure(scenario.rules, character, tables, state, sheet, who)
    return state


def _stand(rules: Rules, character: Character, sheet: Any, who: Any) -> None:
    outer, inner = [0, 0, *armour.pd_left(rules, character).values()][-2:]
    who["death"] = scaled(health.death_limit(rules, character), int(sheet["unit"]))
    who["hp"] = who["death"] if character.dead else scaled(health.hp(rules, character), int(sheet["unit"]))
    who["outer_pd"], who["inner_pd"] = outer, inner
    who["guard"] = sheet["first_guard"] + layout.KINDS * (2 * (not outer) + (not inner))
    who["stuns"] = character.fainted
    who["breath"] = max(0, (rules.settings.suffocation_turns or 0) - character.turns_suffocating)
    who["standing"], who["alarm"] = True, layout.AT_ONCE


def _injure(rules: Rules, character: Character, tables: Tables, state: State, sheet: Any, who: Any) -> None:
    flows, locations = bleeding.flows(rules, character), health.body_of(rules, character).locations
    for at, location in zip(range(sheet["first_part"], sheet["end_part"]), locations, strict=False):
        part, injury = tables.parts[at], character.injury(location)
        loss = scaled(flows[location].loss, int(sheet["unit"])) if location in flows else 0
        who["rate"] += loss
        if rules.edition == "pools":
            counts = [1]
            state.pools[at] = (part["first_burden"], location in flows)
            state.flowing[state.cursor["flowing"]] = at
            state.cursor["flowing"] += location in flows
        else:
            counts = state.wounds[at] = [injury.count(grade) for grade in GRADES]
            share = tables.burdens["share"][part["first_burden"] : part["last_burden"] + 1] @ counts
            state.wounded[at] = (share, loss, not injury.staunched)
        for burden, times in zip(tables.burdens[part["first_burden"] :], counts, strict=False):
            state.limbs[part["limb"]] += times * int(burden["limb"])
            for field in ("hamper", "stuns", "chokes"):
                who[field] += times * int(burden[field])
