"""One fight, turn by turn, as `rules.melee` plays it."""

from typing import Any

import numpy as np

from balafre.lab.simulation.kernel.aftermath import count_deaths, count_fallen, lingers
from balafre.lab.simulation.kernel.blows import lands, strike
from balafre.lab.simulation.kernel.compiling import inlined, plain_loops
from balafre.lab.simulation.kernel.layout import Array, State, Tables, Tally
from balafre.lab.simulation.kernel.standing import arm_penalty, flee, settle
from balafre.lab.simulation.kernel.stream import below
from balafre.lab.simulation.kernel.turns import answer_waiting, bleed, run_effects, suffocate

# As an index, it is that of the draws.
_UNDECIDED = -1


@inlined
def _enemy(cursor: Any, standing: Array, who: Any) -> Any:
    return standing[np.uint32(who.first_enemy + below(cursor, who.enemies))]


@inlined
def _attacks(tables: Tables, state: State) -> None:
    """Targets and rolls are drawn ahead, so that the processor learns sooner whether an attack lands."""
    plain_loops()
    cursor, count = state.cursor[0], state.bounds[-1]
    for rank in range(count):
        fighter = state.standing[rank]
        who, swapped = state.fighters[fighter], np.uint32(below(cursor, rank + 1))
        who.target, who.roll = _enemy(cursor, state.standing, who), below(cursor, 100)
        state.order[rank] = state.order[swapped]
        state.order[swapped] = fighter
    for rank in range(count):
        who = state.fighters[state.order[rank]]
        if not who.enemies:
            continue
        target = who.target
        if not state.fighters[target].standing:
            target = _enemy(cursor, state.standing, who)
        weapon, struck = tables.weapons[who.weapon], state.fighters[target]
        skill = weapon.skill - who.hamper - arm_penalty(tables.grips, state.limbs, weapon)
        if lands(who.roll, tables.guards, skill, weapon.kind, struck):
            strike(tables, state, weapon, target)
            if struck.hp <= struck.alarm:
                settle(tables, state, target)


@inlined
def _look_over(tables: Tables, state: State, turn: int) -> None:
    """What follows a turn's bleeding; or, for turn 0, what comes before the fight."""
    plain_loops()
    law = tables.law[0]
    for fighter in range(len(state.fighters)):
        sheet, who = tables.sheets[fighter], state.fighters[fighter]
        if not turn:
            answer_waiting(state.cursor[0], law, tables.waiting, sheet, who)
        elif law.eventful and not who.dead:
            if law.asphyxia and who.chokes:
                suffocate(who)
            if sheet.affected:
                run_effects(tables, state, sheet, who, turn)
        if who.hp <= who.alarm:
            settle(tables, state, np.uint32(fighter))


@inlined
def _winner(fighters: Array, standing: Array, bounds: Array) -> Any:
    """The one side left; the number of sides if there is none."""
    count = np.int64(bounds[-1])
    if not count:
        return len(bounds) - 1
    side = np.int64(fighters[standing[0]].side)
    return side if side == fighters[standing[count - 1]].side else _UNDECIDED


@inlined
def fight(tables: Tables, state: State, tally: Tally, last_turn: int) -> None:
    """One loop plays the fight and its aftermath, so that an end of turn is compiled once."""
    plain_loops()
    law, turn, ended, winner, alarmed = tables.law[0], 0, 0, _UNDECIDED, not tables.law[0].fresh
    while True:
        if alarmed | law.eventful:
            _look_over(tables, state, turn)
        if turn and not ended:
            if law.fleeing and _winner(state.fighters, state.standing, state.bounds) == _UNDECIDED:
                flee(tables.sides, state)
            winner = _winner(state.fighters, state.standing, state.bounds)
            if winner != _UNDECIDED or turn == last_turn:
                ended = turn
                count_fallen(tables, state, tally.fates)
        if not ended:
            _attacks(tables, state)
        elif turn == ended + law.aftermath or not lingers(tables, state):
            break
        alarmed = bleed(tables, state)
        turn += 1
    tally.wins[winner] += 1
    tally.lengths[ended] += 1
    count_deaths(tables, state, tally, winner)
