"""Local damage, in both editions."""

from typing import Any

import numpy as np

from balafre.lab.simulation.kernel.compiling import inlined, plain_loops
from balafre.lab.simulation.kernel.layout import AT_ONCE, DISABLED, Array, State, Tables


@inlined
def _move(levels: Array, limbs: Array, who: Any, part: Any, pool: Any, level: Any, flows: bool) -> Any:
    """Gives the points that it would now bleed."""
    was, now = levels[pool.level], levels[np.uint32(level)]
    pool.level = level
    who.hamper += now.hamper - was.hamper
    limbs[part.limb] += now.limb - was.limb
    who.rate += ((now.points & -np.int64(flows)) - (was.points & -np.int64(pool.flowing))) * part.point_loss
    return now.points


@inlined
def run_dry(limbs: Array, who: Any, part: Any) -> None:
    who.stuns += part.stuns
    who.checks += part.checks
    limbs[part.limb] += DISABLED * part.disables
    who.alarm = AT_ONCE


@inlined
def pierce(levels: Array, state: State, who: Any, part: Any, at: Any, net: int) -> None:
    """A blow on a pool. It is written without branches, as the dice make them impossible to predict."""
    cursor, pool = state.cursor[0], state.pools[at]
    level = min(np.int64(pool.level) + net * part.levels_a_point, np.int64(part.last_row))
    dries = (level == part.last_row) > (pool.level == part.last_row)
    opens = (_move(levels, state.limbs, who, part, pool, level, True) > 0) > pool.flowing
    state.flowing[cursor.flowing] = at
    cursor.flowing += opens
    pool.flowing |= opens
    pool.turns = 0
    if dries:
        run_dry(state.limbs, who, part)


@inlined
def refill(levels: Array, limbs: Array, who: Any, part: Any, pool: Any, points: int) -> None:
    """A lost limb stays lost."""
    level = max(np.int64(pool.level) - points * part.levels_a_point, np.int64(part.first_row))
    who.stuns -= part.stuns * ((pool.level == part.last_row) > (level == part.last_row))
    _move(levels, limbs, who, part, pool, level, pool.flowing)


@inlined
def _add(tables: Tables, state: State, who: Any, at: int, grade: int, count: int) -> None:
    part, wounded, whole = tables.parts[at], state.wounded[at], tables.law[0].whole_share
    burden = tables.burdens[part.first_row + grade]
    state.wounds[at, grade] += count
    who.hamper += count * burden.hamper
    who.stuns += count * burden.stuns
    who.chokes += count * burden.chokes
    state.limbs[part.limb] += count * burden.limb
    who.alarm = AT_ONCE if burden.dire else who.alarm
    wounded.share += count * burden.share
    loss = part.bleed_steps * min(wounded.share, whole) // whole * part.point_loss * wounded.flowing
    who.rate += loss - wounded.loss
    wounded.loss = loss


@inlined
def inflict(tables: Tables, state: State, sheet: Any, who: Any, at: Any, net: int) -> None:
    plain_loops()
    part, law = tables.parts[at], tables.law[0]
    state.wounded[at].flowing, state.wounded[at].turns = True, 0
    _add(tables, state, who, at, (net >= part.serious) + (net >= part.critical), 1)
    first, end = (sheet.first_part, sheet.end_part) if law.body_merging else (at, at + 1)
    for lesser in range(2):
        needed = law.serious_per_critical if lesser else law.light_per_serious
        held = 0
        for other in range(first, end):
            held += state.wounds[other, lesser]
        while held >= needed:
            # The part just hit gives up its wounds first, then the others in table order.
            source, following, missing = at, first, needed
            while missing:
                taken = min(missing, state.wounds[source, lesser])
                _add(tables, state, who, source, lesser, -taken)
                source, following, missing = following, following + 1, missing - taken
            _add(tables, state, who, at, lesser + 1, 1)
            held -= needed
