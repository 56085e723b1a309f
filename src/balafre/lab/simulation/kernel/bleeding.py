"""Bleeding, and what stops it: clotting, a bandage, or death."""

from typing import Any

import numpy as np

from balafre.lab.simulation.kernel.compiling import inlined, plain_loops
from balafre.lab.simulation.kernel.injuries import run_dry
from balafre.lab.simulation.kernel.layout import EXACT, UP, State, Tables


@inlined
def rounded(rounding: int, loss: int, unit: int) -> Any:
    return loss if rounding == EXACT else (loss + (unit - 1) * (rounding == UP)) // unit * unit


@inlined
def bleed(tables: Tables, state: State) -> Any:
    """Tells whether it raised anyone's alarm."""
    plain_loops()
    rounding, alarmed = tables.law[0].rounding, False
    if rounding == EXACT:
        for fighter in range(len(state.fighters)):
            who = state.fighters[fighter]
            who.hp -= who.rate
            alarmed |= who.hp <= who.alarm
    else:
        for fighter in range(len(state.fighters)):
            who = state.fighters[fighter]
            who.hp -= rounded(rounding, who.rate, tables.sheets[fighter].unit)
            alarmed |= who.hp <= who.alarm
    for rank in range(state.cursor[0].flowing):
        at = state.flowing[rank]
        part, pool = tables.parts[at], state.pools[at]
        who, level = state.fighters[part.owner], tables.levels[pool.level]
        pool.level = level.bled
        who.rate += level.more_points * part.point_loss
        who.hamper += level.more_hamper
        state.limbs[part.limb] += level.more_limb
        if level.dries:
            run_dry(state.limbs, who, part)
            alarmed = True
    return alarmed


@inlined
def _loss(tables: Tables, state: State, at: Any) -> Any:
    """What that part costs a turn."""
    if not tables.law[0].pools:
        return state.wounded[at].loss
    pool = state.pools[at]
    return tables.levels[pool.level].points * tables.parts[at].point_loss * pool.flowing


@inlined
def _stop(tables: Tables, state: State, at: Any) -> None:
    """A pool stays listed as flowing until `_unlist`."""
    state.fighters[tables.parts[at].owner].rate -= _loss(tables, state, at)
    if tables.law[0].pools:
        state.pools[at].flowing = False
    else:
        state.wounded[at].flowing, state.wounded[at].loss = False, 0


@inlined
def _unlist(state: State) -> None:
    plain_loops()
    cursor, kept = state.cursor[0], np.uint32(0)
    for rank in range(cursor.flowing):
        at = state.flowing[kept] = state.flowing[rank]
        kept = np.uint32(kept + state.pools[at].flowing)
    cursor.flowing = kept


@inlined
def count_turn(tables: Tables, state: State) -> None:
    """Before the turn's bleeding, as a pool that then regenerates may no longer show that it has bled."""
    plain_loops()
    for rank in range(state.cursor[0].flowing):
        pool = state.pools[state.flowing[rank]]
        bleeds = tables.levels[pool.level].points > 0
        pool.turns += bleeds
        pool.ripe = bleeds & (pool.turns >= tables.law[0].clotting)


@inlined
def clot(tables: Tables, state: State) -> None:
    plain_loops()
    law, clotted = tables.law[0], False
    for rank in range(state.cursor[0].flowing):
        at = state.flowing[rank]
        if state.pools[at].ripe & (state.pools[at].level != tables.parts[at].last_row):
            _stop(tables, state, at)
            clotted = True
    if clotted:
        _unlist(state)
    for at in range(len(state.wounded)):
        wounded = state.wounded[at]
        if wounded.loss:
            wounded.turns += 1
            if wounded.turns >= law.clotting and wounded.share < law.whole_share:
                _stop(tables, state, at)


@inlined
def bandage_worst(tables: Tables, state: State, sheet: Any) -> None:
    plain_loops()
    worst, most = sheet.first_part, 0
    for at in range(sheet.first_part, sheet.end_part):
        loss = _loss(tables, state, at)
        worst, most = np.uint32(at if loss > most else worst), max(loss, most)
    _stop(tables, state, worst)
    _unlist(state)


@inlined
def stop_all(state: State, sheet: Any, who: Any) -> None:
    """The dead bleed no more."""
    plain_loops()
    who.rate = 0
    for at in range(sheet.first_part, min(sheet.end_part, len(state.wounded))):
        state.wounded[at].flowing, state.wounded[at].loss = False, 0
    cursor, kept = state.cursor[0], np.uint32(0)
    for rank in range(cursor.flowing):
        at = state.flowing[rank]
        state.flowing[kept] = at
        state.pools[at].flowing = another = (at < sheet.first_part) | (at >= sheet.end_part)
        kept = np.uint32(kept + another)
    cursor.flowing = kept
