"""The end of a turn: bleeding, then suffocation and effects."""

from typing import Any

from balafre.lab.simulation.kernel.blows import conscious
from balafre.lab.simulation.kernel.compiling import inlined, plain_loops
from balafre.lab.simulation.kernel.dice import total
from balafre.lab.simulation.kernel.injuries import refill, run_dry
from balafre.lab.simulation.kernel.layout import AT_ONCE, EXACT, UP, Array, State, Tables
from balafre.lab.simulation.kernel.stream import below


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
def answer_waiting(cursor: Any, law: Any, waiting: Array, sheet: Any, who: Any) -> None:
    """The checks that were owed before the fight."""
    plain_loops()
    for index in range(sheet.first_waiting, sheet.end_waiting):
        if conscious(who) and below(cursor, law.check_die) >= waiting[index].highest:
            who.stuns += 1
            if waiting[index].deadly:
                who.hp = who.death


@inlined
def suffocate(who: Any) -> None:
    who.breath -= 1
    if who.breath <= 0:
        who.hp = min(who.hp, who.death)


@inlined
def run_effects(tables: Tables, state: State, sheet: Any, who: Any, turn: int) -> None:
    """Losses, gains for whoever lives and lacks something, then durations."""
    plain_loops()
    phase, last_pool = tables.phases[who.phase], min(sheet.end_part, len(state.pools))
    for index in range(phase.first_loss, phase.end_gain):
        gains, hurt = index >= phase.first_gain, who.hp < sheet.max_hp
        for at in range(sheet.first_part, last_pool):
            hurt |= state.pools[at].level != tables.parts[at].first_row
        if gains and not (hurt and who.hp > who.death):
            break
        dice = tables.formulas[index]
        formula = dice.bonus, dice.first_term, dice.first_scaled, dice.end_term
        points = total(state.cursor[0], tables.terms, state.sums, *formula)
        if gains:
            who.hp = min(who.hp + points * sheet.unit, sheet.max_hp)
            for at in range(sheet.first_part, last_pool):
                refill(tables.levels, state.limbs, who, tables.parts[at], state.pools[at], points)
        else:
            who.hp = max(who.hp - points * sheet.unit, who.death)
    if turn == phase.last_turn:
        who.phase += 1
        who.hamper += tables.phases[who.phase].hamper - phase.hamper
        who.ca_bonus = tables.phases[who.phase].ca_bonus
    who.alarm = AT_ONCE
