"""What follows a turn's bleeding: suffocation and effects. And the checks that come before the first turn."""

from typing import Any

from balafre.lab.simulation.kernel.blows import conscious
from balafre.lab.simulation.kernel.compiling import inlined, plain_loops
from balafre.lab.simulation.kernel.dice import total
from balafre.lab.simulation.kernel.effects import run_down, taken
from balafre.lab.simulation.kernel.injuries import refill
from balafre.lab.simulation.kernel.layout import AT_ONCE, State, Tables
from balafre.lab.simulation.kernel.stream import below


@inlined
def answer_waiting(tables: Tables, state: State, sheet: Any, who: Any) -> None:
    plain_loops()
    for index in range(sheet.first_waiting, sheet.end_waiting):
        check = tables.waiting[index]
        if not conscious(who):
            break
        if below(state.cursor[0], tables.law[0].check_die) < check.highest:
            run_down(tables.effects, state.slots, sheet, who, 0, check.wakes)
        else:
            who.stuns += 1
            who.hp = who.death if check.deadly else who.hp


@inlined
def suffocate(who: Any) -> None:
    who.breath -= 1
    if who.breath <= 0:
        who.hp = min(who.hp, who.death)


@inlined
def _can_gain(tables: Tables, state: State, sheet: Any, who: Any) -> Any:
    """They live, and lack something."""
    plain_loops()
    hurt = who.hp < sheet.max_hp
    for at in range(sheet.first_part, 0 if hurt else min(sheet.end_part, len(state.pools))):
        hurt |= state.pools[at].level != tables.parts[at].first_row
    return hurt & (who.hp > who.death) & (conscious(who) | (not sheet.brittle))


@inlined
def _gain(tables: Tables, state: State, sheet: Any, who: Any, points: int) -> None:
    plain_loops()
    who.hp = min(who.hp + points * sheet.unit, sheet.max_hp)
    for at in range(sheet.first_part, min(sheet.end_part, len(state.pools))):
        if state.pools[at].level != tables.parts[at].first_row:
            refill(tables.levels, state.limbs, who, tables.parts[at], state.pools[at], points)


@inlined
def run_effects(tables: Tables, state: State, sheet: Any, who: Any) -> None:
    """Losses, gains, a creature's own regeneration, then durations."""
    plain_loops()
    for gains in range(2):
        for index in range(sheet.first_slot, who.end_slot):
            slot = state.slots[index]
            effect = tables.effects[slot.effect]
            works = effect.gains and _can_gain(tables, state, sheet, who) if gains else effect.loses
            if not works or (slot.overtime and slot.turns == 1):
                continue
            dice = tables.formulas[effect.first_formula + gains]
            formula = dice.bonus, dice.first_term, dice.first_scaled, dice.end_term
            points = total(state.cursor[0], tables.terms, state.sums, *formula)
            if gains:
                _gain(tables, state, sheet, who, points)
            else:
                factor = tables.factors[sheet.first_factor + effect.type]
                who.hp = max(who.hp - taken(factor, points) * sheet.unit, who.death)
                who.seared |= factor.sears & (points > 0)
    if sheet.regenerates and not who.seared and _can_gain(tables, state, sheet, who):
        _gain(tables, state, sheet, who, sheet.regenerates)
    borne, who.seared = who.end_slot, False
    run_down(tables.effects, state.slots, sheet, who, 1, False)
    if who.end_slot != borne or who.fit != conscious(who):
        who.alarm = AT_ONCE
