"""The chances of each damage, as rolled and through armour."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from balafre.lab import probes
from balafre.lab.volley import Volley
from balafre.rules import armour
from balafre.rules.character import Character, Slot, wear_key
from balafre.rules.dice import Dice

Chances = NDArray[np.float64]

# Past this many products a Fourier transform takes over, at the price of errors near 1e-16.
_DIRECT = 10**8


def _sum(first: Chances, second: Chances) -> Chances:
    if len(first) * len(second) <= _DIRECT:
        return np.convolve(first, second)
    size = len(first) + len(second) - 1
    padded = 1 << size.bit_length()
    both = np.fft.irfft(np.fft.rfft(first, padded) * np.fft.rfft(second, padded), padded)[:size]
    return np.where(both > 1e-17, both, 0.0)


def _many(count: int, faces: int) -> Chances:
    if count == 1:
        return np.full(faces, 1 / faces)
    half = _many(count // 2, faces)
    even = _sum(half, half)
    return _sum(even, _many(1, faces)) if count % 2 else even


def _spread(dice: Dice) -> tuple[Chances, int]:
    """The chance of each sum from the lowest up, and that lowest, which may be below 0."""
    chances, lowest = np.ones(1), dice.bonus
    for count, faces in dice.groups:
        chances = _sum(chances, _many(abs(count), faces))
        lowest += count if count > 0 else count * faces
    for term in dice.scaled:
        inner, least = _spread(term.dice)
        sums = np.arange(least, least + len(inner), dtype=np.int64)
        values = term.sign * (sums * term.times // term.over)
        chances = _sum(chances, np.bincount(values - values.min(), inner).astype(np.float64))
        lowest += int(values.min())
    return chances, lowest


def rolled(dice: Dice) -> Chances:
    """Indexed by damage, from 0."""
    chances, lowest = _spread(dice)
    return lessened(chances, -lowest)


def lessened(chances: Chances, by: int) -> Chances:
    """What falls below 0 is 0."""
    if by <= 0:
        return np.concatenate([np.zeros(-by), chances])
    return np.concatenate([[chances[: by + 1].sum()], chances[by + 1 :]])


def through(
    volley: Volley, target: Character, slot: Slot, damage: Chances
) -> Iterator[tuple[dict[str, int], Chances]]:
    """For a blow that lands there, each wear that it can leave, with the chance of that and of each damage.

    That is what gets past the armour, before any factor.
    """
    rules, kind = volley.rules, volley.kind
    lowest = int(damage.nonzero()[0][0])

    def stopped(points: int) -> dict[str, int]:
        return armour.absorption(rules, target, points, kind, slot).pieces

    for first, last, layers in probes.stretches(stopped, lowest, len(damage) - 1):
        lost = {wear_key(slot, layer): points for layer, points in layers.items() if points}
        wear = {key: target.wear.get(key, 0) + points for key, points in lost.items()}
        absorbed = sum(layers.values()) + armour.ca_bonus(target)
        yield target.wear | wear, lessened(damage[first : last + 1], absorbed - first)


def wear_matters(volley: Volley, slot: Slot) -> bool:
    """Not if every layer there is sure to outlast the volley."""
    most = armour.absorption(volley.rules, volley.target, volley.damage.highest, volley.kind, slot).pieces
    left = armour.pd_left(volley.rules, volley.target, slot)
    return any(points * volley.blows > left[layer] for layer, points in most.items())
