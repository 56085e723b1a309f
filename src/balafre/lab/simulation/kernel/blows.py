"""One blow, and the checks that follow it."""

from typing import Any

import numpy as np

from balafre.lab.simulation.kernel.compiling import inlined
from balafre.lab.simulation.kernel.injuries import inflict, pierce
from balafre.lab.simulation.kernel.layout import AT_ONCE, BYPASS, KINDS, NO_CHECK, State, Tables
from balafre.lab.simulation.kernel.stream import below


@inlined
def conscious(who: Any) -> Any:
    return (who.hp > 0) & (who.stuns == 0)


@inlined
def fails(tables: Tables, state: State, highest: int) -> Any:
    return below(state.cursor[0], tables.law[0].check_die) >= highest


@inlined
def lands(tables: Tables, state: State, skill: int, kind: int, who: Any) -> Any:
    return below(state.cursor[0], 100) < skill - tables.guards[np.uint32(who.guard + kind)].ced


@inlined
def _damage(tables: Tables, state: State, weapon: Any) -> Any:
    total = np.int64(weapon.bonus)
    for index in range(weapon.first_die, weapon.end_die):
        faces = tables.dice[index]
        face = below(state.cursor[0], abs(faces)) + 1
        total += face if faces > 0 else -face
    return max(total, 0)


@inlined
def _absorb(tables: Tables, sheet: Any, who: Any, kind: int, damage: int) -> Any:
    guard = tables.guards[np.uint32(who.guard + kind)]
    allowance = min(damage, guard.ca)
    outer = min(allowance, guard.outer_ca, who.outer_pd)
    inner = min(allowance - outer, who.inner_pd)
    who.outer_pd -= outer
    who.inner_pd -= inner
    who.guard = sheet.first_guard + KINDS * (2 * (who.outer_pd == 0) + (who.inner_pd == 0))
    return damage - outer - inner - sheet.ca_bonus


@inlined
def strike(tables: Tables, state: State, weapon: Any, target: int) -> None:
    """`weapon` is the attacker's sheet. Constitution checks are left waiting."""
    sheet, who = tables.sheets[target], state.fighters[target]
    net = _absorb(tables, sheet, who, weapon.kind, _damage(tables, state, weapon))
    if net <= 0:
        return
    first, last = sheet.first_impact, sheet.last_impact
    if weapon.kind != BYPASS and not sheet.minor:
        at = tables.d100[target, below(state.cursor[0], 100)]
        first, last = tables.parts[at].first_impact, tables.parts[at].last_impact
        if tables.law[0].pools:
            pierce(tables, state, who, at, net)
        else:
            inflict(tables, state, sheet, who, at, net)
    impact = tables.impacts[np.uint32(min(first + net, last))]
    who.hp -= impact.loss
    if (impact.resist != NO_CHECK) & conscious(who):
        who.stuns += fails(tables, state, impact.resist)
        who.alarm = AT_ONCE


@inlined
def roll_checks(tables: Tables, state: State, sheet: Any, who: Any) -> None:
    while who.checks:
        who.checks -= 1
        if conscious(who):
            who.stuns += fails(tables, state, sheet.constitution)
