"""Once a fight is over: bandages, the effects that still run, and each one's fate."""

from typing import Any

import numpy as np

from balafre.lab.simulation.kernel.blows import conscious
from balafre.lab.simulation.kernel.compiling import inlined, plain_loops
from balafre.lab.simulation.kernel.injuries import staunch
from balafre.lab.simulation.kernel.layout import AT_ONCE, DISABLED, DOWN, Array, State, Tables, Tally
from balafre.lab.simulation.kernel.turns import rounded


@inlined
def count_fallen(tables: Tables, state: State, fates: Array) -> None:
    """As the fight ends."""
    plain_loops()
    for fighter in range(len(state.fighters)):
        sheet, who, maimed = tables.sheets[fighter], state.fighters[fighter], False
        for limb in range(sheet.first_limb, sheet.end_limb):
            maimed |= tables.intact[limb] & (state.limbs[limb] >= DISABLED)
        who.was_down, who.was_dead = not conscious(who), who.dead
        fates[fighter, 2] += maimed


@inlined
def _bandage(tables: Tables, state: State, side: Any) -> Any:
    plain_loops()
    helpers, fit, bleeding = 0, False, False
    for fighter in range(side.first_fighter, side.end_fighter):
        who = state.fighters[fighter]
        helpers += who.fit and not tables.phases[who.phase].helpless
        fit, bleeding = fit | who.fit, bleeding | (who.rate > 0)
    for _ in range(helpers):
        first, least = side.first_fighter, AT_ONCE
        for fighter in range(side.first_fighter, side.end_fighter):
            who = state.fighters[fighter]
            if who.rate and (who.hp - who.death) // who.rate < least:
                first, least = np.uint32(fighter), (who.hp - who.death) // who.rate
        if least == AT_ONCE:
            break
        staunch(state, tables.sheets[first], state.fighters[first])
    return fit & bleeding


@inlined
def lingers(tables: Tables, state: State) -> Any:
    """Lay a turn's bandages. Tells whether a bandage or an effect still bears on anyone's life."""
    plain_loops()
    law, busy = tables.law[0], False
    for side in range(len(tables.sides) * law.tends):
        busy |= _bandage(tables, state, tables.sides[side])
    for fighter in range(len(state.fighters) * law.eventful):
        who = state.fighters[fighter]
        phase = tables.phases[who.phase]
        busy |= (not who.dead) & (phase.losing | (phase.gaining & (who.rate > 0)))
    return busy


@inlined
def count_deaths(tables: Tables, state: State, tally: Tally, winner: int) -> None:
    plain_loops()
    law = tables.law[0]
    # Rounding down may hide a slow bleeding; but left alone, a pool that bleeds at all reaches its top rate.
    for rank in range(state.cursor[0].flowing * (law.rounding == DOWN)):
        at = state.flowing[rank]
        part, points = tables.parts[at], tables.levels[state.pools[at].level].points
        top = tables.levels[part.last_row].points
        state.fighters[part.owner].rise += (top - points) * part.point_loss * (points > 0)
    for side in range(len(tables.sides)):
        mourning = False
        for fighter in range(tables.sides[side].first_fighter, tables.sides[side].end_fighter):
            who = state.fighters[fighter]
            phase = tables.phases[who.phase]
            sinks = phase.losing | (
                rounded(law.rounding, who.rate + who.rise, tables.sheets[fighter].unit) > 0
            )
            doomed = who.dead | (sinks & (not phase.gaining)) | (law.asphyxia & (who.chokes > 0))
            dead = who.was_dead | (doomed & law.tends)
            mourning |= dead
            tally.fates[fighter, 0] += who.was_down | dead
            tally.fates[fighter, 1] += dead
            tally.fates[fighter, 3] += doomed & (not dead)
        tally.any_dead[side] += mourning
        tally.fled[side] += state.fled[side]
        tally.danger[0] += (side == 0) & (mourning | (winner != 0))
