"""The lab beside its peers: exact odds against icepool, fights against `d20` and against their own dice.

Both sides of a ratio run in turn, several times over, and each keeps its median.
"""

import argparse
import json
import subprocess
import sys
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import numpy as np
from numba import njit
from tests.lab.simulation.referee import Referee

from balafre.lab.exact.curve import exact_curve
from balafre.lab.scenario_file import load_scenario
from balafre.lab.simulation.fights import simulate
from balafre.lab.simulation.kernel.layout import CURSOR
from balafre.lab.simulation.kernel.stream import begin, below
from balafre.lab.volley import ask, edition_of
from balafre.rules.ruleset.loading import preset
from benchmarks.lab_icepool import Question
from tests.lab.house import MELEE

ROOT = Path(__file__).parent.parent
PEERS = ROOT / ".venv-peers" / "bin" / "python"
SAMPLED_FIGHTS = 300

# From the melee, a brigand's sword on the sergeant. Plate is worth 29% of CED, or −3% once broken.
SWORD = {"damage": "2d6+2", "type": "slashing", "armour": "plate", "skill": 65}
SERGEANT = Question(14, (2, 6, 2), 10, ca=3, pd=35, lands=(36, 68))

# Does its work; gives the seconds that it took, and its result.
Timed = Callable[[], tuple[float, Any]]
Peer = Callable[..., tuple[float, Any]]


@contextmanager
def peers() -> Iterator[Peer]:
    if not PEERS.exists():
        sys.exit("The peers are not installed: run `make bench ONLY=lab`.")
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([PEERS, "-m", "benchmarks.lab_peers"], cwd=ROOT, **pipes) as process:

        def work(*words: object) -> tuple[float, Any]:
            print(json.dumps(words), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield work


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


def our_curve(fields: dict[str, Any], blows: int) -> list[float]:
    return exact_curve(ask(preset(edition_of(fields)), fields, blows))


def report_curves(peer: Peer, runs: int) -> None:
    """Icepool takes many seconds over four blows in `pools`, so that pair runs once."""
    minor, sure = {"con": 14, "minor": True}, SERGEANT._replace(lands=(100, 100))
    for work, model, question, fields, times, least in (
        ("Ten attacks, minor", "minor", SERGEANT, minor, 3 * runs, 20),
        ("The same, with no attack roll", "minor", sure, minor | {"skill": None}, 3 * runs, 0),
        ("Four attacks, `pools`", "pools", SERGEANT._replace(blows=4), {"con": 14}, 1, 20),
        ("Ten attacks, `wounds`", "wounds", SERGEANT._replace(score=60), {"ste": 60}, runs, 0),
    ):
        ask_ours = partial(timed, partial(our_curve, SWORD | fields, question.blows))
        (ours, curve), (theirs, expected) = in_turn(times, ask_ours, partial(peer, "curve", model, question))
        if not np.allclose(curve, expected, rtol=0, atol=1e-12):
            sys.exit(f"{work}: icepool finds {expected}, and Balafre {curve}.")
        row(work, ours, "icepool", theirs, least)


def drawing(carry: int) -> Callable[..., int]:
    """The kernel's own generator, asked for the numbers that the sampled fights drew.

    With a `carry` of 1 they are merely summed, and the compiler draws several at once in vector registers.
    With 2 it draws them one by one, as a fight does.
    """

    @njit
    def draw(cursor: Any, faces: Any, ends: Any, rounds: int) -> int:
        total = 0
        for number in range(rounds):
            for fight in range(len(ends) - 1):
                begin(cursor[0], number, fight)
                for index in range(ends[fight], ends[fight + 1]):
                    total = carry * total + below(cursor[0], faces[index])
        return total

    return draw


def report_fights(peer: Peer, runs: int, fights: int) -> None:
    scenario = load_scenario(MELEE)
    sample = [Referee(scenario, 1, number) for number in range(SAMPLED_FIGHTS)]
    for referee in sample:
        list(referee.turns())
    rolls = [roll for referee in sample for roll in referee.dice.rolls]
    attacks = sum(purpose == "attack" for purpose, _ in rolls) / SAMPLED_FIGHTS
    faces = np.array([each for referee in sample for each in referee.dice.draws], np.uint32)
    ends = np.cumsum([0, *(len(referee.dice.draws) for referee in sample)], dtype=np.uint32)
    rounds = fights // SAMPLED_FIGHTS
    sides = [
        partial(timed, partial(simulate, scenario, fights, 1, 1)),
        partial(timed, partial(simulate, scenario, fights, 1, 2)),
        *(
            partial(timed, partial(drawing(carry), np.zeros(1, CURSOR), faces, ends, rounds))
            for carry in (2, 1)
        ),
        partial(peer, "roll", [dice for _, dice in rolls]),
    ]
    in_turn(1, *sides)
    counts = (fights, fights, rounds * SAMPLED_FIGHTS, rounds * SAMPLED_FIGHTS, SAMPLED_FIGHTS)
    one, two, bare, vectorised, d20 = (
        time / count for (time, _), count in zip(in_turn(runs, *sides), counts, strict=True)
    )
    dice = f"`d20` making its {len(rolls) / SAMPLED_FIGHTS:.0f} rolls"
    row("A fight, two threads", two, dice, d20, least=500)
    row("A fight, two threads", two, "one thread", one, least=1.6)
    numbers = f"its {len(faces) / SAMPLED_FIGHTS / attacks:.1f} random numbers alone, one by one"
    row(f"An attack ({attacks:.0f} a fight), one thread", one / attacks, numbers, bare / attacks, most=5)
    row("The same", one / attacks, "the same numbers, vectorised", vectorised / attacks, most=5)


def report_reach() -> None:
    print("\n| Alone | Time | Peak memory allocated |\n|---|---|---|")
    scenario = load_scenario(MELEE)
    for work, task in {
        "Exact, minor, 50 attacks": partial(our_curve, SWORD | {"con": 14, "minor": True}, 50),
        "Exact, `pools`, 10 attacks": partial(our_curve, SWORD | {"con": 14}, 10),
        "Exact, `wounds`, 50 attacks": partial(our_curve, SWORD | {"ste": 60}, 50),
        "10,000 fights, all cores": partial(simulate, scenario, 10_000, 1),
        "1,000,000 fights, all cores": partial(simulate, scenario, 1_000_000, 1),
    }.items():
        ((time, _),) = in_turn(3, partial(timed, task))
        tracemalloc.start()
        task()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"| {work} | {duration(time)} | {peak / 1e6:.1f} MB |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--fights", type=int, default=750_000, help=f"in each run; at least {SAMPLED_FIGHTS}")
    asked = parser.parse_args()
    print("| Work | Balafre | Against | Ratio | Target |\n|---|---|---|---|---|")
    with peers() as peer:
        report_curves(peer, asked.runs)
        report_fights(peer, asked.runs, max(asked.fights, SAMPLED_FIGHTS))
    report_reach()


if __name__ == "__main__":
    main()
