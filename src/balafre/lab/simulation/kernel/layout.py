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
# Columns of the armour table: the three weapon types, then whatever bypasses armour and has no location.
KINDS = 4
BYPASS = 3
_MARGIN = 32


def _record(**fields: str) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


LAW = _record(
    light_per_serious="i8",
    serious_per_critical="i8",
    whole_share="i8",
    check_die="u4",
    rounding="u1",
    pools="?",
    body_merging="?",
    asphyxia="?",
)
# Fields named `first_…` and `end_…` bound this fighter's rows in another array. Arms come first in `limbs`.
SHEET = _record(
    unit="i8",
    skill="i4",
    bonus="i4",
    ca_bonus="i4",
    constitution="i4",
    side="u4",
    kind="u4",
    first_die="u4",
    end_die="u4",
    first_guard="u4",
    first_limb="u4",
    last_arm="u4",
    end_limb="u4",
    first_part="u4",
    end_part="u4",
    first_waiting="u4",
    end_waiting="u4",
    first_impact="u4",
    last_impact="u4",
    minor="?",
    many_arms="?",
)
# One for each kind, within each condition of the armour: 2 × (outer piece broken) + (inner piece broken).
GUARD = _record(ced="i8", ca="i4", outer_ca="i4")
IMPACT = _record(loss="i8", resist="i4")
WAITING = _record(highest="i4", deadly="?")
# In `pools`, a part has a burden for each point that it can lose; in `wounds`, one for each grade.
PART = _record(
    point_loss="i8",
    bleed_steps="i4",
    serious="i4",
    critical="i4",
    owner="u4",
    limb="u4",
    first_impact="u4",
    last_impact="u4",
    first_burden="u4",
    last_burden="u4",
)
# A `dire` one can end its owner's fight; in `pools`, only the last is.
BURDEN = _record(
    loss="i8", limb="i8", share="i8", hamper="i4", points="u1", stuns="i1", chokes="i1", checks="i1", dire="?"
)

# `rate` follows the injuries at once; `due` is what the coming end of turn costs. A fighter is looked at
# only once `hp` is down to `alarm`, which anything else that could stop them sets to `AT_ONCE`.
FIGHTER = _record(
    hp="i8",
    rate="i8",
    due="i8",
    hamper="i8",
    alarm="i8",
    death="i8",
    outer_pd="i4",
    inner_pd="i4",
    stuns="i4",
    chokes="i4",
    checks="i4",
    breath="i4",
    guard="u4",
    standing="?",
)
# `flowing` is false under a bandage; in `pools`, also until the part first bleeds.
POOL = _record(burden="u4", flowing="?")
WOUNDED = _record(share="i8", loss="i8", flowing="?")
CURSOR = _record(stream="u8", flowing="u4")


class Tables(NamedTuple):
    law: Array
    sheets: Array
    dice: Array
    guards: Array
    impacts: Array
    waiting: Array
    d100: Array
    parts: Array
    burdens: Array
    intact: Array


class State(NamedTuple):
    """One fight. `standing` lists those still in it by side; side k has `bounds[k]` to `bounds[k + 1]`."""

    cursor: Array
    fighters: Array
    limbs: Array
    pools: Array
    flowing: Array
    wounded: Array
    wounds: Array
    standing: Array
    bounds: Array
    order: Array


class Tally(NamedTuple):
    """`wins` ends with the draws. `fates` has a row a fighter: down, dead, limb lost, bleeds out."""

    wins: Array
    any_dead: Array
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
