"""Who is still in the fight, with which weapon and which guard."""

from typing import Any

import numpy as np

from balafre.lab.simulation.kernel.bleeding import stop_all
from balafre.lab.simulation.kernel.blows import conscious, roll_checks
from balafre.lab.simulation.kernel.compiling import inlined, plain_loops
from balafre.lab.simulation.kernel.effects import bear
from balafre.lab.simulation.kernel.layout import AT_ONCE, DISABLED, Array, State, Tables


@inlined
def _held(grips: Array, limbs: Array, first: int, end: int, every: bool) -> Any:
    """The sum of some limbs' penalties, or the least."""
    plain_loops()
    penalty = 0 if every else AT_ONCE
    for index in range(first, end):
        penalty = penalty + limbs[grips[index]] if every else min(penalty, limbs[grips[index]])
    return penalty


@inlined
def arm_penalty(grips: Array, limbs: Array, weapon: Any) -> Any:
    """At least `DISABLED` if the weapon cannot be used."""
    if weapon.plain:
        return min(limbs[weapon.one], limbs[weapon.other])
    return _held(grips, limbs, weapon.first_grip, weapon.end_grip, weapon.every)


@inlined
def weapon_against(tables: Tables, state: State, sheet: Any, flesh: int) -> Any:
    """The best that a fit fighter's arms allow."""
    plain_loops()
    at = sheet.first_ranking + flesh * (sheet.end_weapon - sheet.first_weapon)
    while True:
        weapon = np.uint32(sheet.first_weapon + tables.rankings[np.uint32(at)])
        if arm_penalty(tables.grips, state.limbs, tables.weapons[weapon]) < DISABLED:
            return weapon
        at += np.uint32(1)


@inlined
def muster(fighters: Array, standing: Array, bounds: Array) -> None:
    plain_loops()
    count = np.uint32(0)
    for fighter in range(len(fighters)):
        standing[count] = fighter
        bounds[np.uint32(fighters[fighter].side + 1)] = count = np.uint32(count + fighters[fighter].standing)
    for fighter in range(len(fighters)):
        who = fighters[fighter]
        standing[np.uint32(count + fighter)] = standing[fighter]
        who.first_enemy = bounds[np.uint32(who.side + 1)]
        who.enemies = (count - (who.first_enemy - bounds[who.side])) * who.standing


@inlined
def settle(tables: Tables, state: State, fighter: Any) -> None:
    """After an alarm: roll the checks, take up the best weapon left, and leave the fight or rejoin it."""
    plain_loops()
    sheet, who = tables.sheets[fighter], state.fighters[fighter]
    roll_checks(state.cursor[0], tables.law[0], sheet, who)
    bonus, barred, armed = 0, False, False
    if tables.law[0].eventful:
        bonus, barred = bear(tables, state.slots, sheet, who)
    if not conscious(who):
        who.hp = min(who.hp, who.death) if sheet.brittle else who.hp
    elif not (who.chokes or barred):
        for weapon in range(sheet.first_weapon, sheet.end_weapon):
            if arm_penalty(tables.grips, state.limbs, tables.weapons[weapon]) < DISABLED:
                who.weapon, armed = weapon, True
                break
        shield_arm = _held(tables.grips, state.limbs, sheet.first_shield_grip, sheet.end_shield_grip, True)
        dodge = bonus + (sheet.bare_dodge if shield_arm >= DISABLED else sheet.dodge)
        who.dodge = min(dodge, 0) if who.helpless else dodge
    who.fit, who.alarm = armed, 0 if armed else who.death
    if who.hp <= who.death:
        who.dead, who.alarm = True, -AT_ONCE
        stop_all(state, sheet, who)
    stands = armed and not state.fled[who.side]
    if stands != who.standing:
        who.standing = stands
        muster(state.fighters, state.standing, state.bounds)


@inlined
def flee(sides: Array, state: State) -> None:
    plain_loops()
    for side in range(len(sides)):
        own, left = sides[side], np.int64(state.bounds[side + 1] - state.bounds[side])
        if left and np.int64(own.end_fighter - own.first_fighter) - left >= own.losses_to_flee:
            state.fled[side] = True
            for fighter in range(own.first_fighter, own.end_fighter):
                state.fighters[fighter].standing = False
    muster(state.fighters, state.standing, state.bounds)
