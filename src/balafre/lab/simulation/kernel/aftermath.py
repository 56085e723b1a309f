"""Once a fight is over: first aid, the effects that still run, and each one's fate."""

from typing import Any

import numpy as np

from balafre.lab.simulation.kernel.bleeding import bandage_worst, rounded
from balafre.lab.simulation.kernel.blows import conscious
from balafre.lab.simulation.kernel.compiling import inlined, plain_loops
from balafre.lab.simulation.kernel.layout import (
    AT_ONCE,
    DISABLED,
    DOWN,
    NO_CHECK,
    Array,
    State,
    Tables,
    Tally,
)
from balafre.lab.simulation.kernel.standing import arm_penalty
from balafre.lab.simulation.kernel.stream import below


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
def _most_pressed(fighters: Array, side: Any) -> Any:
    """Whoever would bleed to death first, or −1."""
    plain_loops()
    first, least = np.int64(-1), AT_ONCE
    for fighter in range(side.first_fighter, side.end_fighter):
        who = fighters[fighter]
        if who.rate and (who.hp - who.death) // who.rate < least:
            first, least = np.int64(fighter), (who.hp - who.death) // who.rate
    return first


@inlined
def _give_first_aid(tables: Tables, state: State, side: Any) -> Any:
    """Tells whether that side, which needs someone fit, had any to give."""
    plain_loops()
    fit = bleeding = False
    for fighter in range(side.first_fighter, side.end_fighter):
        fit, bleeding = fit | state.fighters[fighter].fit, bleeding | (state.fighters[fighter].rate > 0)
    for fighter in range(side.first_fighter, side.end_fighter * (fit & bleeding)):
        sheet, who = tables.sheets[fighter], state.fighters[fighter]
        arm = arm_penalty(tables.grips, state.limbs, tables.weapons[sheet.hand])
        if not (sheet.helps and conscious(who) and arm < DISABLED) or who.chokes or who.helpless:
            continue
        patient = _most_pressed(state.fighters, side)
        if patient < 0:
            break
        if sheet.first_aid == NO_CHECK or below(state.cursor[0], 100) < sheet.first_aid - who.hamper - arm:
            bandage_worst(tables, state, tables.sheets[patient])
    return fit & bleeding


@inlined
def lingers(tables: Tables, state: State) -> Any:
    """Give a turn's first aid. Tells whether that, clotting or an effect still bears on anyone's life."""
    plain_loops()
    law, busy = tables.law[0], False
    for side in range(len(tables.sides) * law.tends):
        busy |= _give_first_aid(tables, state, tables.sides[side])
    for fighter in range(len(state.fighters) * (law.eventful | (law.clotting > 0))):
        who = state.fighters[fighter]
        busy |= (not who.dead) & (who.losing | ((who.gaining | (law.clotting > 0)) & (who.rate > 0)))
    return busy


@inlined
def count_deaths(tables: Tables, state: State, tally: Tally, winner: int) -> None:
    plain_loops()
    law = tables.law[0]
    # Rounding down may hide a slow bleeding; but left alone, a pool that bleeds at all reaches its top rate.
    # It then runs dry, which may end the brittle at no cost in global PV.
    for rank in range(state.cursor[0].flowing * ((law.rounding == DOWN) | law.intricate)):
        at = state.flowing[rank]
        part, points = tables.parts[at], tables.levels[state.pools[at].level].points
        sheet, top = tables.sheets[part.owner], tables.levels[part.last_row].points
        rise = (top - points) * part.point_loss + sheet.unit * sheet.brittle * part.stuns
        state.fighters[part.owner].rise += rise * (points > 0)
    for side in range(len(tables.sides)):
        mourning = False
        for fighter in range(tables.sides[side].first_fighter, tables.sides[side].end_fighter):
            who = state.fighters[fighter]
            sinks = who.losing | (rounded(law.rounding, who.rate + who.rise, tables.sheets[fighter].unit) > 0)
            doomed = who.dead | (sinks & (not who.gaining)) | (law.asphyxia & (who.chokes > 0))
            dead = who.was_dead | (doomed & law.tends)
            mourning |= dead
            tally.fates[fighter, 0] += who.was_down | dead
            tally.fates[fighter, 1] += dead
            tally.fates[fighter, 3] += doomed & (not dead)
        tally.any_dead[side] += mourning
        tally.fled[side] += state.fled[side]
        tally.danger[0] += (side == 0) & (mourning | (winner != 0))
