"""Local damage, in both editions."""

from typing import Any

from balafre.lab.simulation.kernel.compiling import inlined
from balafre.lab.simulation.kernel.layout import AT_ONCE, State, Tables


@inlined
def drain(tables: Tables, state: State, who: Any, at: int, points: int) -> None:
    """Move a pool on by some points, and its owner from the burden it was to the one it is."""
    part, pool = tables.parts[at], state.pools[at]
    was = tables.burdens[pool.burden]
    pool.burden = min(pool.burden + points, part.last_burden)
    now = tables.burdens[pool.burden]
    who.rate += now.loss - was.loss
    who.hamper += now.hamper - was.hamper
    state.limbs[part.limb] += now.limb - was.limb
    if now.dire > was.dire:
        who.stuns += now.stuns
        who.checks += now.checks
        who.alarm = AT_ONCE


@inlined
def pierce(tables: Tables, state: State, who: Any, at: int, net: int) -> None:
    """A blow on a pool. It is written without branches, as the dice make them impossible to predict."""
    pool, cursor = state.pools[at], state.cursor[0]
    who.rate += tables.burdens[pool.burden].loss * (not pool.flowing)
    drain(tables, state, who, at, net)
    opens = (tables.burdens[pool.burden].points > 0) & (not pool.flowing)
    state.flowing[cursor.flowing] = at
    cursor.flowing += opens
    pool.flowing |= opens


@inlined
def _add(tables: Tables, state: State, who: Any, at: int, grade: int, count: int) -> None:
    part, wounded, whole = tables.parts[at], state.wounded[at], tables.law[0].whole_share
    burden = tables.burdens[part.first_burden + grade]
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
def inflict(tables: Tables, state: State, sheet: Any, who: Any, at: int, net: int) -> None:
    part, law = tables.parts[at], tables.law[0]
    state.wounded[at].flowing = True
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
