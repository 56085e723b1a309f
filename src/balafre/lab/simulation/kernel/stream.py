"""Dice. Each fight has a stream of its own, which SplitMix64 finds from the seed and the fight's number.

The stream is a 64-bit linear congruential generator, with a multiplier from Steele and Vigna's tables. Its
low bits are weak, so a die reads only the highest.
"""

from typing import Any

import numpy as np

from balafre.lab.simulation.kernel.compiling import inlined

_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)
_MULTIPLIER = np.uint64(0xD1342543DE82EF95)


@inlined
def _mixed(word: Any) -> Any:
    word = (word ^ (word >> np.uint64(30))) * _FIRST
    word = (word ^ (word >> np.uint64(27))) * _SECOND
    return word ^ (word >> np.uint64(31))


@inlined
def begin(cursor: Any, seed: int, fight: int) -> None:
    cursor.stream = _mixed(_mixed(np.uint64(seed)) + np.uint64(fight) * _STEP)


@inlined
def below(cursor: Any, faces: int) -> Any:
    """From 0 to `faces` − 1. No face is favoured by more than one chance in 2³²."""
    cursor.stream = cursor.stream * _MULTIPLIER + np.uint64(1)
    return np.int64(((cursor.stream >> np.uint64(32)) * np.uint64(faces)) >> np.uint64(32))
