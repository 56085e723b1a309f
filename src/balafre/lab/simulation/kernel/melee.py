"""One fight, turn by turn, as `lab.melee` plays it."""

from typing import Any

import numpy as np

from balafre.lab.simulation.kernel.aftermath import count_deaths, count_fallen, lingers
from balafre.lab.simulation.kernel.bleeding import bleed, clot, count_turn
from balafre.lab.simulation.kernel.blows import lands, line_up, strike
from balafre.lab.simulation.kernel.compiling import inlined, plain_loops
from balafre.lab.simulation.kernel.effects import lay
from balafre.lab.simulation.kernel.layout import UNROLLED, Array, State, Tables, Tally
from balafre.lab.simulation.kernel.standing import arm_penalty, flee, settle, weapon_against
from balafre.lab.simulation.kernel.stream import below, drawn
from balafre.lab.simulation.kernel.turns import answer_waiting, run_effects, suffocate

# As an index, it is that of the draws.
_UNDECIDED = -1


@inlined
def _enemy(cursor: Any, standing: Array, who: Any) -> Any:
    return standing[np.uint32(who.first_enemy + below(cursor, who.enemies))]


@inlined
def _has_gone(order: Array, rank: int, fighter: Any) -> Any:
    plain_loops()
    gone = False
    for earlier in range(rank):
        gone |= order[earlier] == fighter
    return gone


@inlined
def _attacks(tables: Tables, state: State, intricate: Any) -> None:
    """Targets and rolls are drawn ahead, so that the processor learns sooner whether an attack lands."""
    plain_loops()
    cursor, count = state.cursor[0], state.bounds[-1]
    word = cursor.stream
    for rank in range(count):
        fighter = state.standing[rank]
        who = state.fighters[fighter]
        word, swapped = drawn(word, rank + 1)
        word, enemy = drawn(word, who.enemies)
        word, who.roll = drawn(word, 100)
        who.target = state.standing[np.uint32(who.first_enemy + enemy)]
        state.order[rank] = state.order[np.uint32(swapped)]
        state.order[np.uint32(swapped)] = fighter
    cursor.stream = word
    for rank in range(count):
        fighter = state.order[rank]
        who = state.fighters[fighter]
        if who.helpless or not who.enemies:
            continue
        target = who.target
        if not state.fighters[target].standing:
            target = _enemy(cursor, state.standing, who)
        held, struck, at, cover, cost = who.weapon, state.fighters[target], UNROLLED, target, 0
        if intricate:
            sheet, flesh = tables.sheets[fighter], tables.sheets[target].flesh
            held = weapon_against(tables, state, sheet, flesh) if flesh else held
            at, cover, cost = line_up(tables, state, sheet, tables.weapons[held], target)
        weapon = tables.weapons[held]
        skill = weapon.skill - cost - who.hamper - arm_penalty(tables.grips, state.limbs, weapon)
        if lands(who.roll, tables.deflections, skill, weapon.kind, struck, state.wear[cover]):
            if strike(tables, state, weapon, target, at, cover, intricate) and intricate and weapon.effect:
                lay(tables, state, target, weapon.effect, _has_gone(state.order, rank, target))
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
            answer_waiting(tables, state, sheet, who)
        else:
            if law.asphyxia and who.chokes and not who.dead:
                suffocate(who)
            if ((who.end_slot > sheet.first_slot) | (sheet.regenerates > 0)) & (not who.dead):
                run_effects(tables, state, sheet, who)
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
        if law.clotting and turn:
            clot(tables, state)
        if turn and not ended:
            if law.fleeing and _winner(state.fighters, state.standing, state.bounds) == _UNDECIDED:
                flee(tables.sides, state)
            winner = _winner(state.fighters, state.standing, state.bounds)
            if winner != _UNDECIDED or turn == last_turn:
                ended = turn
                count_fallen(tables, state, tally.fates)
        # As constants, so that a plain fight's attacks are compiled without what they never meet.
        if not ended and law.intricate:
            _attacks(tables, state, np.bool_(True))
        elif not ended:
            _attacks(tables, state, np.bool_(False))
        elif turn == ended + law.aftermath or not lingers(tables, state):
            break
        if law.clotting:
            count_turn(tables, state)
        alarmed = bleed(tables, state)
        turn += 1
    tally.wins[winner] += 1
    tally.lengths[ended] += 1
    count_deaths(tables, state, tally, winner)
