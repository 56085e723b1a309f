"""One blow, and the checks that follow it."""

from typing import Any

import numpy as np

from balafre.lab.simulation.kernel.compiling import inlined, plain_loops
from balafre.lab.simulation.kernel.dice import total
from balafre.lab.simulation.kernel.injuries import inflict, pierce
from balafre.lab.simulation.kernel.layout import AT_ONCE, KINDS, NO_CHECK, Array, State, Tables
from balafre.lab.simulation.kernel.stream import below


@inlined
def conscious(who: Any) -> Any:
    return (who.hp > 0) & (who.stuns == 0)


@inlined
def lands(roll: int, guards: Array, skill: int, kind: int, who: Any) -> Any:
    return roll < skill - guards[np.uint32(who.guard + kind)]


@inlined
def dress(sheet: Any, who: Any) -> None:
    """Find the rows for what is left of the armour."""
    outer, inner = min(who.outer_pd, sheet.outer_top), min(who.inner_pd, sheet.inner_top)
    who.soak = sheet.first_soak + outer * sheet.outer_stride + inner * sheet.inner_stride
    who.guard = who.stance + KINDS * (2 * (who.outer_pd == 0) + (who.inner_pd == 0))


@inlined
def _absorb(soaks: Array, sheet: Any, who: Any, kind: int, damage: int) -> Any:
    soak = soaks[np.uint32(who.soak + KINDS * min(damage, sheet.most_stopped) + kind)]
    who.outer_pd -= soak.outer
    who.inner_pd -= soak.inner
    net = damage - soak.outer - soak.inner - who.ca_bonus
    dress(sheet, who)
    return net


@inlined
def strike(tables: Tables, state: State, weapon: Any, target: Any) -> None:
    """Constitution checks are left waiting."""
    cursor, law, sheet, who = state.cursor[0], tables.law[0], tables.sheets[target], state.fighters[target]
    formula = weapon.bonus, weapon.first_term, weapon.first_scaled, weapon.end_term
    net = _absorb(tables.soaks, sheet, who, weapon.kind, total(cursor, tables.terms, state.sums, *formula))
    if net <= 0:
        return
    first, last = sheet.first_impact, sheet.last_impact
    if weapon.located and not sheet.minor:
        at = np.uint32(sheet.first_part + tables.d100[np.uint32(sheet.first_roll + below(cursor, 100))])
        part = tables.parts[at]
        first, last = part.first_impact, part.last_impact
        if law.pools:
            pierce(tables.levels, state, who, part, at, net)
        else:
            inflict(tables, state, sheet, who, at, net)
    impact = tables.impacts[np.uint32(min(first + net, last))]
    who.hp -= impact.loss
    if (impact.resist != NO_CHECK) & conscious(who):
        fails = below(cursor, law.check_die) >= impact.resist
        who.stuns += fails
        who.alarm = AT_ONCE if fails else who.alarm


@inlined
def roll_checks(cursor: Any, law: Any, sheet: Any, who: Any) -> None:
    plain_loops()
    while who.checks:
        who.checks -= 1
        if conscious(who):
            who.stuns += below(cursor, law.check_die) >= sheet.constitution
