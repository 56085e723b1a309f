"""Dice. Each fight has a SplitMix64 stream of its own, found from the seed and the fight's number."""

from typing import Any

import numpy as np

from balafre.lab.simulation.kernel.compiling import inlined

_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)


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
    cursor.stream += _STEP
    return np.int64(((_mixed(cursor.stream) >> np.uint64(32)) * np.uint64(faces)) >> np.uint64(32))
