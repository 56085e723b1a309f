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
def drawn(word: Any, faces: int) -> tuple[Any, Any]:
    """The next word, and a face from 0 to `faces` − 1. None is favoured by over one chance in 2³²."""
    word = word * _MULTIPLIER + np.uint64(1)
    return word, np.int64(((word >> np.uint64(32)) * np.uint64(faces)) >> np.uint64(32))


@inlined
def below(cursor: Any, faces: int) -> Any:
    cursor.stream, face = drawn(cursor.stream, faces)
    return face
