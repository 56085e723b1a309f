"""The arrays that the kernel reads and writes.

Global PV are whole multiples of each fighter's `unit`. Indices are unsigned, which spares Numba's
test for negative ones.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Added to a limb's penalty for each thing that disables it.
DISABLED = 1 << 40
AT_ONCE = (1 << 63) - 1
NO_CHECK = 1 << 30
EXACT, DOWN, UP = range(3)
DIE, OPEN, CLOSE = range(3)
# Columns of the armour table: the three weapon types, then whatever bypasses armour.
KINDS = 4
# A stance has a CED for each kind, within each state of the armour: 2 × (outer broken) + (inner broken).
STANCE = 4 * KINDS
_MARGIN = 32


def _record(**fields: str) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


# A fight is `eventful` if effects or suffocation give every end of turn more to do than bleeding, and
# `fresh` if nobody starts it under an alarm.
LAW = _record(
    light_per_serious="i8",
    serious_per_critical="i8",
    whole_share="i8",
    check_die="u4",
    aftermath="i4",
    rounding="u1",
    pools="?",
    body_merging="?",
    asphyxia="?",
    eventful="?",
    fresh="?",
    fleeing="?",
    tends="?",
)
# Fields named `first_…`, with `end_…` or `last_…`, bound some rows of another array.
SIDE = _record(first_fighter="u4", end_fighter="u4", losses_to_flee="i4")
# Past `most_stopped` damage, or so many PD in a piece (its `top`), the armour absorbs no differently.
SHEET = _record(
    unit="i8",
    max_hp="i8",
    constitution="i4",
    first_weapon="u4",
    end_weapon="u4",
    first_shield_grip="u4",
    end_shield_grip="u4",
    first_phase="u4",
    first_soak="u4",
    most_stopped="i4",
    outer_top="i4",
    inner_top="i4",
    outer_stride="i4",
    inner_stride="i4",
    first_limb="u4",
    end_limb="u4",
    first_roll="u4",
    first_part="u4",
    end_part="u4",
    first_waiting="u4",
    end_waiting="u4",
    first_impact="u4",
    last_impact="u4",
    minor="?",
    barred="?",
    affected="?",
)
# A die counts from 0, `times` 1 or −1. OPEN starts an inner sum at `times`, and CLOSE scales it.
TERM = _record(does="i4", faces="u4", times="i8", over="i4", sign="i4")
_FORMULA = {"bonus": "i8", "first_term": "u4", "first_scaled": "u4", "end_term": "u4"}
FORMULA = _record(**_FORMULA)
# Its grips are limbs: it needs the best of them, or `every` one. If `plain`, `one` and `other` are all.
WEAPON = _record(
    **_FORMULA,
    skill="i4",
    kind="u4",
    one="u4",
    other="u4",
    first_grip="u4",
    end_grip="u4",
    every="?",
    plain="?",
    located="?",
)
# A fighter's effects, up to the end of `last_turn`. `first_stance` is followed by the one with no shield.
PHASE = _record(
    last_turn="i4",
    hamper="i4",
    ca_bonus="i4",
    first_stance="u4",
    first_loss="u4",
    first_gain="u4",
    end_gain="u4",
    helpless="?",
    losing="?",
    gaining="?",
)
# What each piece stops: by the outer piece's PD, the inner one's, the damage, then the kind.
SOAK = _record(outer="i4", inner="i4")
IMPACT = _record(loss="i8", resist="i4")
WAITING = _record(highest="i4", deadly="?")
# In `pools`, a part has `levels_a_point` levels for each point that it can lose, and the last one brings its
# `stuns`, `checks` and `disables`. In `wounds`, it has a burden for each grade.
PART = _record(
    point_loss="i8",
    first_impact="u4",
    last_impact="u4",
    first_row="u4",
    last_row="u4",
    levels_a_point="u4",
    limb="u4",
    owner="u4",
    serious="i4",
    critical="i4",
    bleed_steps="u1",
    stuns="u1",
    checks="u1",
    disables="?",
)
# There are many of these, and the kernel slows down once they leave the processor's first cache.
# A turn's bleeding adds the `more_…` to each, and leads to the level `bled`.
LEVEL = _record(
    bled="u4",
    hamper="i2",
    limb="i2",
    more_hamper="i2",
    more_limb="i2",
    points="i1",
    more_points="i1",
    dries="?",
)
# A `dire` one can end its owner's fight.
BURDEN = _record(limb="i8", share="i8", hamper="i4", stuns="i1", chokes="i1", dire="?")

# A fighter is looked at only once `hp` is down to `alarm`, which anything else that could stop them sets to
# `AT_ONCE`. One who is `fit` is `standing` unless their side has fled, and then `acts` unless helpless.
# `enemies` are those left to attack: none for whoever does not act. `target` and `roll` are this turn's.
FIGHTER = _record(
    hp="i8",
    rate="i8",
    hamper="i8",
    alarm="i8",
    death="i8",
    rise="i8",
    outer_pd="i4",
    inner_pd="i4",
    ca_bonus="i4",
    stuns="i4",
    chokes="i4",
    checks="i4",
    breath="i4",
    phase="u4",
    stance="u4",
    guard="u4",
    soak="u4",
    weapon="u4",
    side="u4",
    first_enemy="u4",
    target="u4",
    roll="i4",
    enemies="u4",
    fit="?",
    standing="?",
    acts="?",
    dead="?",
    was_down="?",
    was_dead="?",
)
# `flowing` is false under a bandage; in `pools`, also until the part first bleeds.
POOL = _record(level="u4", flowing="?")
WOUNDED = _record(share="i8", loss="i8", flowing="?")
CURSOR = _record(stream="u8", flowing="u4")


class Tables(NamedTuple):
    law: Array
    sides: Array
    sheets: Array
    weapons: Array
    grips: Array
    terms: Array
    phases: Array
    formulas: Array
    guards: Array
    soaks: Array
    impacts: Array
    waiting: Array
    d100: Array
    parts: Array
    levels: Array
    burdens: Array
    intact: Array


class State(NamedTuple):
    """One fight. `standing` lists those still in it by side; side k has `bounds[k]` to `bounds[k + 1]`.

    The list then comes again, so that anyone's enemies follow their own side without a gap.
    """

    cursor: Array
    fighters: Array
    limbs: Array
    pools: Array
    flowing: Array
    wounded: Array
    wounds: Array
    standing: Array
    bounds: Array
    fled: Array
    order: Array
    sums: Array


class Tally(NamedTuple):
    """`wins` ends with the draws. `fates` has a row a fighter: down, dead, limb lost, bleeds out."""

    wins: Array
    any_dead: Array
    fled: Array
    danger: Array
    lengths: Array
    fates: Array


def records(rows: Iterable[Mapping[str, object]], dtype: np.dtype[np.void]) -> Array:
    return np.array([tuple(row[name] for name in dtype.names or ()) for row in rows], dtype)


def private(size: int) -> Array:
    """Zeroed 64-bit words that share no cache line with another thread's."""
    return np.zeros(size + 2 * _MARGIN, np.int64)[_MARGIN:-_MARGIN]


def workspace(start: State) -> tuple[State, Array]:
    """A copy of the state laid out in one block, and that block: copying it back starts a new fight."""
    words = [-(-array.nbytes // 8) for array in start]
    block, arrays, used = private(sum(words)), [], 0
    for array, size in zip(start, words, strict=True):
        view: Array = np.ndarray(array.shape, array.dtype, block[used:], 0) if size else array.copy()
        view[...] = array
        arrays.append(view)
        used += size
    return State(*arrays), block
