"""One fight, turn by turn."""

from typing import Any

import numpy as np

from balafre.lab.simulation.kernel.blows import conscious, fails, lands, roll_checks, strike
from balafre.lab.simulation.kernel.compiling import inlined
from balafre.lab.simulation.kernel.injuries import drain
from balafre.lab.simulation.kernel.layout import AT_ONCE, DISABLED, EXACT, UP, State, Tables, Tally
from balafre.lab.simulation.kernel.stream import below


@inlined
def _withdraw(state: State, fighter: int, side: int) -> None:
    kept = state.bounds[side]
    for rank in range(kept, state.bounds[-1]):
        other = state.standing[rank]
        state.standing[kept] = other
        kept += other != fighter
    for later in range(side + 1, len(state.bounds)):
        state.bounds[later] -= 1


@inlined
def _best_arm(state: State, sheet: Any) -> Any:
    """Its penalty."""
    best = min(state.limbs[sheet.first_limb], state.limbs[sheet.last_arm])
    if sheet.many_arms:
        for limb in range(sheet.first_limb, sheet.last_arm):
            best = min(best, state.limbs[limb])
    return best


@inlined
def _settle(tables: Tables, state: State, fighter: int) -> None:
    """Fix what this turn will bleed. Now and then there are checks to roll, or the fight to leave."""
    sheet, who = tables.sheets[fighter], state.fighters[fighter]
    who.due = who.rate
    if who.hp > who.alarm:
        return
    roll_checks(tables, state, sheet, who)
    if who.standing and not (conscious(who) and not who.chokes and _best_arm(state, sheet) < DISABLED):
        who.standing = False
        _withdraw(state, fighter, sheet.side)
    who.alarm = 0 if who.standing else -AT_ONCE


@inlined
def _answer_waiting(tables: Tables, state: State, fighter: int) -> None:
    sheet, who = tables.sheets[fighter], state.fighters[fighter]
    for index in range(sheet.first_waiting, sheet.end_waiting):
        if conscious(who) and fails(tables, state, tables.waiting[index].highest):
            who.stuns += 1
            if tables.waiting[index].deadly:
                who.hp = who.death


@inlined
def _attacks(tables: Tables, state: State) -> None:
    cursor, count = state.cursor[0], state.bounds[-1]
    for rank in range(count):
        swapped = below(cursor, rank + 1)
        state.order[rank] = state.order[swapped]
        state.order[swapped] = state.standing[rank]
    for rank in range(count):
        attacker = state.order[rank]
        weapon, who = tables.sheets[attacker], state.fighters[attacker]
        first_ally = state.bounds[weapon.side]
        allies = state.bounds[weapon.side + 1] - first_ally
        enemies = state.bounds[-1] - allies
        if not (who.standing and enemies):
            continue
        chosen = below(cursor, enemies)
        target = state.standing[np.uint32(chosen + np.int64(allies) * (chosen >= first_ally))]
        skill = weapon.skill - who.hamper - _best_arm(state, weapon)
        if lands(tables, state, skill, weapon.kind, state.fighters[target]):
            strike(tables, state, weapon, target)
            _settle(tables, state, target)


@inlined
def _rounded(rounding: int, loss: int, unit: int) -> Any:
    if rounding == EXACT:
        return loss
    return (loss + (unit - 1) * (rounding == UP)) // unit * unit


@inlined
def _drain_pools(tables: Tables, state: State) -> None:
    """The pools of the dead, and empty ones, leave the list."""
    cursor, kept = state.cursor[0], np.uint32(0)
    for rank in range(cursor.flowing):
        at = state.flowing[rank]
        part, pool = tables.parts[at], state.pools[at]
        who = state.fighters[part.owner]
        alive = who.hp > who.death
        drain(tables, state, who, at, tables.burdens[pool.burden].points * alive)
        state.flowing[kept] = at
        kept = np.uint32(kept + (alive & (pool.burden != part.last_burden)))
    cursor.flowing = kept


@inlined
def _end_turn(tables: Tables, state: State) -> None:
    _drain_pools(tables, state)
    rounding, asphyxia = tables.law[0].rounding, tables.law[0].asphyxia
    for fighter in range(len(state.fighters)):
        who = state.fighters[fighter]
        alive, loss = who.hp > who.death, who.due
        if (rounding != EXACT) | asphyxia:
            loss = _rounded(rounding, loss, tables.sheets[fighter].unit)
            who.breath -= who.chokes > 0
            if asphyxia and who.chokes and who.breath <= 0:
                loss = who.hp - who.death
        who.hp -= loss * alive
        _settle(tables, state, fighter)


@inlined
def fight(tables: Tables, state: State, last_turn: int) -> tuple[int, int]:
    """The winning side, or the number of sides for a draw; and the turns played."""
    draw = len(state.bounds) - 1
    for fighter in range(len(state.fighters)):
        _answer_waiting(tables, state, fighter)
        _settle(tables, state, fighter)
    for turn in range(1, last_turn + 1):
        _attacks(tables, state)
        _end_turn(tables, state)
        count = np.int64(state.bounds[-1])
        if not count:
            return draw, turn
        side = tables.sheets[state.standing[0]].side
        if side == tables.sheets[state.standing[count - 1]].side:
            return side, turn
    return draw, last_turn


@inlined
def count_fates(tables: Tables, state: State, tally: Tally) -> None:
    law = tables.law[0]
    # Left alone, a pool that bleeds at all reaches its top rate.
    for rank in range(state.cursor[0].flowing):
        at = state.flowing[rank]
        part = tables.parts[at]
        rise = tables.burdens[part.last_burden].loss - tables.burdens[state.pools[at].burden].loss
        state.fighters[part.owner].due += rise
    mourning = np.int64(-1)
    for fighter in range(len(state.fighters)):
        sheet, who = tables.sheets[fighter], state.fighters[fighter]
        dead, maimed = who.hp <= who.death, False
        tally.any_dead[sheet.side] += dead & (sheet.side != mourning)
        mourning = np.int64(sheet.side) if dead else mourning
        for limb in range(sheet.first_limb, sheet.end_limb):
            maimed |= tables.intact[limb] & (state.limbs[limb] >= DISABLED)
        doomed = (_rounded(law.rounding, who.due, sheet.unit) > 0) | (law.asphyxia & (who.chokes > 0))
        tally.fates[fighter, 0] += not conscious(who)
        tally.fates[fighter, 1] += dead
        tally.fates[fighter, 2] += maimed
        tally.fates[fighter, 3] += doomed & (not dead)
