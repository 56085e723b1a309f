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
# An attack's part, while the die has yet to choose it.
UNROLLED = -1
LASTING = 1 << 30
_MARGIN = 32


def _record(**fields: str) -> np.dtype[np.void]:
    """Padded to a power of two, so that finding a row takes a shift."""
    size = np.dtype(list(fields.items()), align=True).itemsize
    padded = 1 << (size - 1).bit_length()
    return np.dtype({"names": [*fields], "formats": [*fields.values()], "itemsize": padded}, align=True)


# A fight is `eventful` if effects or suffocation give every end of turn more to do than bleeding, `fresh` if
# nobody starts it under an alarm, and `intricate` if a blow may depend on an aim, a piece of armour or a
# creature's traits, or lay an effect. Without `clotting`, that is 0.
LAW = _record(
    light_per_serious="i8",
    serious_per_critical="i8",
    whole_share="i8",
    check_die="u4",
    aftermath="i4",
    clotting="i4",
    rounding="u1",
    pools="?",
    body_merging="?",
    asphyxia="?",
    eventful="?",
    fresh="?",
    intricate="?",
    fleeing="?",
    tends="?",
)
# Fields named `first_…`, with `end_…` or `last_…`, bound some rows of another array.
SIDE = _record(first_fighter="u4", end_fighter="u4", losses_to_flee="i4")
# The CED is what the armour deflects, plus the `dodge`, or the `bare_dodge` once the shield's arm is lost.
# Fighters of one `flesh` have the same factors (0 has none), and those of one `build` the same parts.
# `hand` is a weapon that stands for the better arm. Whoever is `brittle` dies rather than fall unconscious.
SHEET = _record(
    unit="i8",
    max_hp="i8",
    regenerates="i8",
    constitution="i4",
    dodge="i4",
    bare_dodge="i4",
    ca_bonus="i4",
    first_aid="i4",
    hand="u4",
    first_weapon="u4",
    end_weapon="u4",
    first_ranking="u4",
    first_aim="u4",
    first_shield_grip="u4",
    end_shield_grip="u4",
    first_slot="u4",
    flesh="u4",
    first_factor="u4",
    build="u4",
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
    pieced="?",
    brittle="?",
    helps="?",
)
# A suit or a piece of armour, or the lack of one. The suits come first, in the fighters' order. Past
# `most_stopped` damage, or so many PD in a layer (its `top`), it absorbs no differently. It has a deflection
# for each kind, within each of its states: 2 × (outer broken) + (inner broken).
COVER = _record(
    first_soak="u4",
    first_deflection="u4",
    most_stopped="i4",
    outer_top="i4",
    inner_top="i4",
    outer_stride="i4",
    inner_stride="i4",
)
# By flesh, then by type of damage.
FACTOR = _record(times="i8", over="i8", sears="?")
# By whoever aims, then by the target's build. `part` counts from the target's first.
AIM = _record(part="i4", cost="i4")
# A die counts from 0, `times` 1 or −1. OPEN starts an inner sum at `times`, and CLOSE scales it.
TERM = _record(does="i4", faces="u4", times="i8", over="i4", sign="i4")
_FORMULA = {"bonus": "i8", "first_term": "u4", "first_scaled": "u4", "end_term": "u4"}
FORMULA = _record(**_FORMULA)
# Its grips are limbs: it needs the best of them, or `every` one. If `plain`, `one` and `other` are all.
# Its `effect` is 0 if it lays none.
WEAPON = _record(
    **_FORMULA,
    skill="i4",
    kind="u4",
    type="u4",
    effect="u4",
    one="u4",
    other="u4",
    first_grip="u4",
    end_grip="u4",
    every="?",
    plain="?",
    located="?",
)
# It replaces an effect of the same `label`. It lasts `turns`, or `spent_turns` on someone whose go is spent.
# Its `formulas` are its loss and then its gain.
EFFECT = _record(
    most_lost="i8",
    label="u4",
    turns="i4",
    spent_turns="i4",
    hamper="i4",
    ca_bonus="i4",
    dodge="i4",
    type="u4",
    first_formula="u4",
    loses="?",
    gains="?",
    gaining="?",
    helpless="?",
    sleep="?",
)
# What each layer stops: by the outer one's PD, the inner one's, the damage, then the kind.
SOAK = _record(outer="i4", inner="i4")
IMPACT = _record(loss="i8", resist="i4")
# Passing one that `wakes` ends the effects that are a `sleep`.
WAITING = _record(highest="i4", deadly="?", wakes="?")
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
    cover="u4",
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
# `AT_ONCE`. One who is `fit` is `standing` unless their side has fled.
# `enemies` are those left to attack: none for whoever is not standing. `target` and `roll` are this turn's.
# `weapon` is their best against flesh 0. `burden` is their effects' part of `hamper`.
FIGHTER = _record(
    hp="i8",
    rate="i8",
    hamper="i8",
    alarm="i8",
    death="i8",
    rise="i8",
    burden="i4",
    dodge="i4",
    ca_bonus="i4",
    stuns="i4",
    chokes="i4",
    checks="i4",
    breath="i4",
    end_slot="u4",
    weapon="u4",
    side="u4",
    first_enemy="u4",
    target="u4",
    roll="i4",
    enemies="u4",
    fit="?",
    standing="?",
    dead="?",
    was_down="?",
    was_dead="?",
    helpless="?",
    losing="?",
    gaining="?",
    seared="?",
)
# What is left of a cover, and its rows of `soaks` and `deflections`.
WEAR = _record(outer_pd="i4", inner_pd="i4", soak="u4", deflection="u4")
# An effect that someone is under, in the order of laying. In `overtime`, its last turn has no loss or gain.
SLOT = _record(effect="u4", turns="i4", overtime="?")
# `flowing` is false under a bandage; in `pools`, also until the part first bleeds. With clotting, it counts
# the `turns` that it has bled, and is `ripe` in a turn at whose end it may clot.
POOL = _record(level="u4", turns="u2", flowing="?", ripe="?")
WOUNDED = _record(share="i8", loss="i8", turns="u2", flowing="?")
CURSOR = _record(stream="u8", flowing="u4")


class Tables(NamedTuple):
    law: Array
    sides: Array
    sheets: Array
    weapons: Array
    grips: Array
    terms: Array
    rankings: Array
    aims: Array
    factors: Array
    effects: Array
    formulas: Array
    covers: Array
    deflections: Array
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
    wear: Array
    slots: Array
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
