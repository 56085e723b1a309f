"""One fight, turn by turn."""

from typing import Any

import numpy as np

from balafre.lab.kernel.blows import conscious, fails, lands, roll_checks, strike
from balafre.lab.kernel.compiling import inlined
from balafre.lab.kernel.injuries import drain
from balafre.lab.kernel.layout import DISABLED, EXACT, UP, State, Tables, Tally
from balafre.lab.kernel.stream import below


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
def _settle(tables: Tables, state: State, fighter: int) -> None:
    """Roll what is owed, choose the arm, fix what this turn will bleed, and leave the fight if need be."""
    sheet, who = tables.sheets[fighter], state.fighters[fighter]
    roll_checks(tables, state, sheet, who)
    arm = min(state.limbs[sheet.first_limb], state.limbs[sheet.last_arm])
    if sheet.many_arms:
        for limb in range(sheet.first_limb, sheet.last_arm):
            arm = min(arm, state.limbs[limb])
    who.arm, who.due = arm, who.rate
    if who.standing > (conscious(who) & (who.chokes == 0) & (arm < DISABLED)):
        who.standing = False
        _withdraw(state, fighter, sheet.side)


@inlined
def _answer_waiting(tables: Tables, state: State, fighter: int) -> None:
    sheet, who = tables.sheets[fighter], state.fighters[fighter]
    for index in range(sheet.first_waiting, sheet.end_waiting):
        if conscious(who) and fails(tables, state, tables.waiting[index].highest):
            who.stuns += 1
            if tables.waiting[index].deadly:
                who.hp = sheet.death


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
        if lands(tables, state, weapon.skill - who.hamper - who.arm, weapon.kind, state.fighters[target]):
            strike(tables, state, weapon, target)
            _settle(tables, state, target)


@inlined
def _rounded(law: Any, loss: int, unit: int) -> Any:
    if law.rounding == EXACT:
        return loss
    return (loss + (unit - 1) * (law.rounding == UP)) // unit * unit


@inlined
def _drain_pools(tables: Tables, state: State) -> None:
    """The pools of the dead, and empty ones, leave the list."""
    cursor, kept = state.cursor[0], np.uint32(0)
    for rank in range(cursor.flowing):
        at = state.flowing[rank]
        part, pool = tables.parts[at], state.pools[at]
        who = state.fighters[part.owner]
        alive = who.hp > part.death
        drain(tables, state, who, at, tables.burdens[pool.burden].points * alive)
        state.flowing[kept] = at
        kept = np.uint32(kept + (alive & (pool.burden != part.last_burden)))
    cursor.flowing = kept


@inlined
def _bleed(law: Any, sheet: Any, who: Any) -> None:
    alive = who.hp > sheet.death
    who.hp -= _rounded(law, who.due, sheet.unit) * alive
    if law.asphyxia and who.chokes and alive:
        who.breath -= 1
        if who.breath <= 0:
            who.hp = min(who.hp, sheet.death)


@inlined
def fight(tables: Tables, state: State, last_turn: int) -> tuple[int, int]:
    """The winning side, or the number of sides for a draw; and the turns played."""
    draw = len(state.bounds) - 1
    for fighter in range(len(state.fighters)):
        _answer_waiting(tables, state, fighter)
        _settle(tables, state, fighter)
    for turn in range(1, last_turn + 1):
        _attacks(tables, state)
        _drain_pools(tables, state)
        for fighter in range(len(state.fighters)):
            _bleed(tables.law[0], tables.sheets[fighter], state.fighters[fighter])
            _settle(tables, state, fighter)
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
        dead, maimed = who.hp <= sheet.death, False
        tally.any_dead[sheet.side] += dead & (sheet.side != mourning)
        mourning = np.int64(sheet.side) if dead else mourning
        for limb in range(sheet.first_limb, sheet.end_limb):
            maimed |= tables.intact[limb] & (state.limbs[limb] >= DISABLED)
        doomed = (_rounded(law, who.due, sheet.unit) > 0) | (law.asphyxia & (who.chokes > 0))
        tally.fates[fighter, 0] += not conscious(who)
        tally.fates[fighter, 1] += dead
        tally.fates[fighter, 2] += maimed
        tally.fates[fighter, 3] += doomed & (not dead)
