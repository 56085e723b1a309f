"""What Python calls: a range of fights, or of volleys of blows."""

from collections.abc import Callable

import numpy as np

from balafre.lab.simulation.kernel.blows import conscious, lands, line_up, roll_checks, strike
from balafre.lab.simulation.kernel.compiling import entry, inlined, source_digest
from balafre.lab.simulation.kernel.layout import Array, State, Tables, Tally
from balafre.lab.simulation.kernel.melee import fight
from balafre.lab.simulation.kernel.stream import begin, below

# Tables, state, the state's block, that block at the start, tally, seed, first, end, most turns or blows.
Kernel = Callable[[Tables, State, Array, Array, Tally, int, int, int, int], int]


@inlined
def _restart(state: State, block: Array, fresh: Array, seed: int, number: int) -> None:
    for index in range(len(block)):
        block[index] = fresh[index]
    begin(state.cursor[0], seed, number)


def _entries(digest: int) -> tuple[Kernel, Kernel]:
    """Numba's cache watches only this file and a function's closure, so the closure holds all the others."""

    @entry
    def fights(tables, state, block, fresh, tally, seed, first, end, last_turn):  # type: ignore[no-untyped-def]
        for number in range(first, end):
            _restart(state, block, fresh, seed, number)
            fight(tables, state, tally, last_turn)
        return digest

    @entry
    def volleys(tables, state, block, fresh, tally, seed, first, end, blows):  # type: ignore[no-untyped-def]
        """One fighter takes the blows of their own sheet's weapon. `lengths` counts when they fall."""
        cursor, sheet, who, weapon = state.cursor[0], tables.sheets[0], state.fighters[0], tables.weapons[0]
        for number in range(first, end):
            _restart(state, block, fresh, seed, number)
            for blow in range(blows):
                at, cover, _ = line_up(tables, state, sheet, weapon, np.uint32(0))
                wear = state.wear[cover]
                if lands(below(cursor, 100), tables.deflections, weapon.skill, weapon.kind, who, wear):
                    strike(tables, state, weapon, np.uint32(0), at, cover, np.bool_(True))
                    roll_checks(cursor, tables.law[0], sheet, who)
                if not conscious(who):
                    tally.lengths[blow] += 1
                    break
        return digest

    return fights, volleys


fights, volleys = _entries(source_digest())
