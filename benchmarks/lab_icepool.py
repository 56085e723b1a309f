"""The chance of being down after each blow, by icepool, for a target in one piece of armour.

It shares nothing with Balafre: the benchmark times it, and the tests take it as an oracle. It is written
for speed: a state holds only what bears on consciousness, in whole numbers, and all who fall are one state.
"""

from collections.abc import Callable
from typing import NamedTuple

import icepool
from icepool import Die

DOWN = ()
MISS = (True, 0, 0)
HEAD, THROAT, CHEST, ABDOMEN, LIMB = range(5)
SITES = Die({HEAD: 7, THROAT: 3, CHEST: 18, ABDOMEN: 14, LIMB: 58})
POOLS = (2, 1, 3, 3)
QUARTERS_A_POINT = (8, 8, 4, 4, 2)


class Question(NamedTuple):
    """`dice` are count, faces and bonus. `lands` is in percent, while the armour holds and once it breaks."""

    score: int
    dice: tuple[int, int, int]
    blows: int
    ca: int = 0
    pd: int = 0
    lands: tuple[int, int] = (100, 100)


def _blows(question: Question, sites: Die) -> Die:
    """One die for all that a blow rolls: whether it beats sound armour, its damage, and where it falls."""
    (count, faces, bonus), (held, broken) = question.dice, question.lands
    if question.pd >= question.ca * question.blows and question.pd:
        broken = held
    aim = Die({2: held, 1: broken - held, 0: 100 - broken})
    damage = (count @ icepool.d(faces) + bonus).clip(0)
    return icepool.map(lambda hit, *rest: (hit == 2, *rest) if hit else MISS, aim, damage, sites).simplify()


def _curve(question: Question, start: tuple, sites: Die, hurt: Callable) -> list[float]:
    """A state is the armour's PD, then whatever `hurt` follows."""
    ca = question.ca

    def strike(state: tuple, blow: tuple[bool, int, int]) -> tuple | Die:
        sure, rolled, site = blow
        if not state or not rolled or not (sure or not state[0]):
            return state
        stopped = min(ca, state[0], rolled)
        return hurt(rolled - stopped, site, state[0] - stopped, *state[1:])

    states, blows, curve = Die([(question.pd, *start)]), _blows(question, sites), []
    for _ in range(question.blows):
        states = states.map(strike, blows, star=False)
        curve.append(float(states.probability(DOWN)))
    return curve


def _checked(state: tuple, con: int, quarters: int, trunk_emptied: bool = False) -> tuple | Die:
    passes = total = 1
    if quarters >= 4 * con:
        passes, total = min(max(con - (quarters - 4 * con) // 4, 0), 20), 20
    if trunk_emptied:
        passes, total = passes * min(con, 20), total * 20
    if passes in (0, total):
        return state if passes else DOWN
    return Die({state: passes, DOWN: total - passes})


def minor(question: Question) -> list[float]:
    """In the pools edition. Global PV are counted in quarters."""
    con = question.score

    def hurt(net: int, _site: int, pd: int, hp: int) -> tuple | Die:
        return _checked((pd, hp - 4 * net), con, 4 * net) if 4 * net < hp else DOWN

    return _curve(question, (13 * con,), Die([0]), hurt)


def pools(question: Question) -> list[float]:
    con = question.score

    def hurt(net: int, site: int, pd: int, hp: int, *vitals: int) -> tuple | Die:
        loss = QUARTERS_A_POINT[site] * net
        emptied = site != LIMB and 0 < vitals[site] <= net
        if loss >= hp or (emptied and site <= THROAT):
            return DOWN
        if site != LIMB:
            vitals = (*vitals[:site], max(0, vitals[site] - net), *vitals[site + 1 :])
        return _checked((pd, hp - loss, *vitals), con, loss, emptied)

    return _curve(question, (13 * con, *(size * con for size in POOLS)), SITES, hurt)


def wounds(question: Question) -> list[float]:
    """Only a critical wound to the head fells by itself. It is worth two serious ones, or eight light."""
    ste = question.score

    def hurt(net: int, on_head: int, pd: int, hp: int, eighths: int) -> tuple:
        if on_head and net:
            eighths += 1 if 10 * net < ste else 4 if 10 * net < 150 + ste else 8
        return (pd, hp - net, eighths) if net < hp and eighths < 8 else DOWN

    return _curve(question, (ste, 0), SITES == HEAD, hurt)
