"""One blow, and the checks that follow it."""

from typing import Any

import numpy as np

from balafre.lab.simulation.kernel.compiling import inlined, plain_loops
from balafre.lab.simulation.kernel.dice import total
from balafre.lab.simulation.kernel.effects import taken
from balafre.lab.simulation.kernel.injuries import inflict, pierce
from balafre.lab.simulation.kernel.layout import AT_ONCE, KINDS, NO_CHECK, UNROLLED, Array, State, Tables
from balafre.lab.simulation.kernel.stream import below


@inlined
def conscious(who: Any) -> Any:
    return (who.hp > 0) & (who.stuns == 0)


@inlined
def _rolled_part(tables: Tables, cursor: Any, sheet: Any) -> Any:
    return np.int64(sheet.first_part + tables.d100[np.uint32(sheet.first_roll + below(cursor, 100))])


@inlined
def line_up(tables: Tables, state: State, attacker: Any, weapon: Any, target: Any) -> tuple[Any, Any, Any]:
    """The part that an attack is for, if it must be known first; what covers it; and what the aim costs."""
    sheet = tables.sheets[target]
    aim = tables.aims[attacker.first_aim + sheet.build]
    if aim.part != UNROLLED:
        at = np.int64(sheet.first_part + aim.part)
    elif sheet.pieced and weapon.located:
        at = _rolled_part(tables, state.cursor[0], sheet)
    else:
        return UNROLLED, np.uint32(target), np.int64(0)
    return at, tables.parts[at].cover, np.int64(aim.cost)


@inlined
def lands(roll: int, deflections: Array, skill: int, kind: int, who: Any, wear: Any) -> Any:
    return roll < skill - who.dodge - deflections[np.uint32(wear.deflection + kind)]


@inlined
def dress(cover: Any, wear: Any) -> None:
    """Find the rows for what is left of the armour."""
    outer, inner = min(wear.outer_pd, cover.outer_top), min(wear.inner_pd, cover.inner_top)
    wear.soak = cover.first_soak + outer * cover.outer_stride + inner * cover.inner_stride
    wear.deflection = cover.first_deflection + KINDS * (2 * (wear.outer_pd == 0) + (wear.inner_pd == 0))


@inlined
def _absorb(soaks: Array, cover: Any, wear: Any, kind: int, damage: int) -> Any:
    soak = soaks[np.uint32(wear.soak + KINDS * min(damage, cover.most_stopped) + kind)]
    net = damage - soak.outer - soak.inner
    wear.outer_pd -= soak.outer
    wear.inner_pd -= soak.inner
    dress(cover, wear)
    return net


@inlined
def strike(
    tables: Tables, state: State, weapon: Any, target: Any, known: int, cover: Any, factored: Any
) -> bool:
    """On the part that is `known`, if any. Tells whether it hurt. Constitution checks are left waiting."""
    cursor, law, sheet, who = state.cursor[0], tables.law[0], tables.sheets[target], state.fighters[target]
    formula = weapon.bonus, weapon.first_term, weapon.first_scaled, weapon.end_term
    damage = total(cursor, tables.terms, state.sums, *formula)
    net = _absorb(tables.soaks, tables.covers[cover], state.wear[cover], weapon.kind, damage) - who.ca_bonus
    if factored:
        factor = tables.factors[sheet.first_factor + weapon.type]
        who.seared |= factor.sears & (net > 0)
        net = taken(factor, max(net, 0))
    if net <= 0:
        return False
    first, last = sheet.first_impact, sheet.last_impact
    if (weapon.located and not sheet.minor) or known != UNROLLED:
        at = np.uint32(_rolled_part(tables, cursor, sheet) if known == UNROLLED else known)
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
    return True


@inlined
def roll_checks(cursor: Any, law: Any, sheet: Any, who: Any) -> None:
    plain_loops()
    while who.checks:
        who.checks -= 1
        if conscious(who):
            who.stuns += below(cursor, law.check_die) >= sheet.constitution
