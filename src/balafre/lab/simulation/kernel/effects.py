"""The effects that a fighter is under: laying them, adding them up, and running them down."""

from typing import Any

import numpy as np

from balafre.lab.simulation.kernel.compiling import inlined, plain_loops
from balafre.lab.simulation.kernel.layout import AT_ONCE, LASTING, Array, State, Tables


@inlined
def taken(factor: Any, points: int) -> Any:
    """`points` are not negative: an unsigned division is the quicker."""
    return np.int64(np.uint64(points * factor.times) // np.uint64(factor.over))


@inlined
def lay(tables: Tables, state: State, target: Any, row: Any, spent: bool) -> None:
    plain_loops()
    sheet, who, effect = tables.sheets[target], state.fighters[target], tables.effects[row]
    at = sheet.first_slot
    while at < who.end_slot and tables.effects[state.slots[at].effect].label != effect.label:
        at = np.uint32(at + 1)
    if tables.factors[sheet.first_factor + effect.type].times:
        slot = state.slots[at]
        slot.effect, slot.turns = row, effect.spent_turns if spent else effect.turns
        slot.overtime = slot.turns != effect.turns
        who.end_slot, who.alarm = max(who.end_slot, np.uint32(at + 1)), AT_ONCE


@inlined
def bear(tables: Tables, slots: Array, sheet: Any, who: Any) -> tuple[int, bool]:
    """Add the effects up. Gives their part of the CED, and whether one makes helpless with no end."""
    plain_loops()
    burden, dodge, barred = 0, 0, False
    who.ca_bonus, who.helpless, who.losing = sheet.ca_bonus, False, False
    who.gaining = sheet.regenerates > 0
    for at in range(sheet.first_slot, who.end_slot):
        effect = tables.effects[slots[at].effect]
        burden, dodge = burden + effect.hamper, dodge + effect.dodge
        barred |= effect.helpless & (slots[at].turns == LASTING)
        who.ca_bonus += effect.ca_bonus
        who.helpless |= effect.helpless
        factor = tables.factors[sheet.first_factor + effect.type]
        who.losing |= effect.most_lost * factor.times >= factor.over
        who.gaining |= effect.gaining
    who.hamper += burden - who.burden
    who.burden = burden
    return dodge, barred


@inlined
def run_down(effects: Array, slots: Array, sheet: Any, who: Any, turns: int, wakes: bool) -> None:
    """Drop what has run out, and what ends as one `wakes`."""
    plain_loops()
    kept = sheet.first_slot
    for at in range(sheet.first_slot, who.end_slot):
        slot, place = slots[at], slots[kept]
        place.effect, place.overtime = slot.effect, slot.overtime
        place.turns = slot.turns - turns * (slot.turns != LASTING)
        kept = np.uint32(kept + ((place.turns > 0) & (not (wakes & effects[place.effect].sleep))))
    who.end_slot = kept
