"""Timing two sides in turn, and printing their ratio."""

from collections.abc import Callable
from statistics import median
from time import perf_counter
from typing import Any

HEADER = "| Work | Balafre | Against | Ratio | Target |\n|---|---|---|---|---|"
# Does its work; gives the seconds that it took, and its result.
Timed = Callable[[], tuple[float, Any]]


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = perf_counter()
    result = work()
    return perf_counter() - start, result


def in_turn(runs: int, *sides: Timed) -> list[tuple[float, Any]]:
    rounds = [[side() for side in sides] for _ in range(runs)]
    return [(median(time for time, _ in each), each[0][1]) for each in zip(*rounds, strict=True)]


def duration(seconds: float) -> str:
    for unit in ("s", "ms", "µs"):
        if seconds >= 0.9995:
            return f"{seconds:.3g} {unit}"
        seconds *= 1_000
    return f"{seconds:.3g} ns"


def row(work: str, ours: float, against: str, theirs: float, least: float = 0, most: float = 0) -> None:
    """The target is to be `least` times faster, or to take at `most` so many times as long."""
    ratio = ours / theirs if most else theirs / ours
    shown = f"{ratio:,.{0 if ratio > 100 else 1 if ratio > 3 else 2}f}× {'as long' if most else 'faster'}"
    target = f"≤ {most:g}×" if most else f"≥ {least:g}×" if least else "none"
    target += ", **missed**" if ratio < least or ratio > most > 0 else ""
    print(f"| {work} | {duration(ours)} | {against}: {duration(theirs)} | {shown} | {target} |", flush=True)
