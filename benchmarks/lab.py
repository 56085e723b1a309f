"""The lab beside its peers: odds against icepool, fights against `d20` and their own dice.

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
from typing import Any

import numpy as np
from numba import njit

from balafre.lab import budgets
from balafre.lab.balance import balance, search
from balafre.lab.exact.curve import exact_curve
from balafre.lab.melee import Melee
from balafre.lab.scenario import Scenario
from balafre.lab.scenario_file import load_scenario
from balafre.lab.simulation.fights import simulate
from balafre.lab.simulation.kernel.layout import CURSOR
from balafre.lab.simulation.kernel.stream import begin, below
from balafre.lab.volley import ask, edition_of
from balafre.rules.ruleset.loading import preset
from benchmarks import lab_table
from benchmarks.lab_icepool import Question
from benchmarks.lab_ratios import HEADER, duration, in_turn, row, timed
from tests.lab.house import CRYPT, MELEE
from tests.lab.simulation.stream import Stream

ROOT = Path(__file__).parent.parent
PEERS = ROOT / ".venv-peers" / "bin" / "python"
SAMPLED_FIGHTS = 100

# From the melee, a brigand's sword on the sergeant. Plate is worth 29% of CED, or −3% once broken.
SWORD = {"damage": "2d6+2", "type": "slashing", "armour": "plate", "skill": 65}
SERGEANT = Question(14, (2, 6, 2), 10, ca=3, pd=35, lands=(36, 68))

Peer = Callable[..., tuple[float, Any]]


@contextmanager
def answering(command: list[Any]) -> Iterator[Peer]:
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=ROOT, **pipes) as process:

        def work(*words: object) -> tuple[float, Any]:
            print(json.dumps(words), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield work


def our_curve(fields: dict[str, Any], blows: int) -> list[float]:
    return exact_curve(ask(preset(edition_of(fields)), fields, blows))


def report_curves(peer: Peer, runs: int) -> None:
    """Icepool takes many seconds over four blows in `pools`, so that pair runs once."""
    minor, sure = {"con": 14, "minor": True}, SERGEANT._replace(lands=(100, 100))
    for work, model, question, fields, times, least in (
        ("Ten attacks, minor", "minor", SERGEANT, minor, 3 * runs, 20),
        ("The same, with no attack roll", "minor", sure, minor | {"skill": None}, 3 * runs, 20),
        ("Four attacks, `pools`", "pools", SERGEANT._replace(blows=4), {"con": 14}, 1, 20),
        ("Ten attacks, `wounds`", "wounds", SERGEANT._replace(score=60), {"ste": 60}, runs, 0),
    ):
        ask_ours = partial(timed, partial(our_curve, SWORD | fields, question.blows))
        (ours, curve), (theirs, expected) = in_turn(times, ask_ours, partial(peer, "curve", model, question))
        if not np.allclose(curve, expected, rtol=0, atol=1e-12):
            sys.exit(f"{work}: icepool finds {expected}, and Balafre {curve}.")
        row(work, ours, "icepool", theirs, least)


@njit
def draw(cursor: Any, faces: Any, ends: Any, rounds: int) -> int:
    """The kernel's own generator, asked one by one for the numbers that the sampled fights drew."""
    total = 0
    for number in range(rounds):
        for fight in range(len(ends) - 1):
            begin(cursor[0], number, fight)
            for index in range(ends[fight], ends[fight + 1]):
                total = 2 * total + below(cursor[0], faces[index])
    return total


def sampled(scenario: Scenario) -> tuple[list[Stream], list[str], float]:
    """Some fights by the real rules: their dice, the rolls that a table would make, and attacks a fight."""
    sample, attacks = [Stream(1, number) for number in range(SAMPLED_FIGHTS)], 0
    for stream in sample:
        played = Melee(scenario.rules, scenario.sides, stream)
        list(played.turns(budgets.LAST_TURN))
        played.aftermath(budgets.AFTERMATH, tends=scenario.tends)
        attacks += played.attacks
    rolls = [dice for each in sample for purpose, dice in each.rolls if purpose not in ("order", "target")]
    return sample, rolls, attacks / SAMPLED_FIGHTS


def report_fights(peer: Peer, runs: int, fights: int) -> None:
    melee, crypt = load_scenario(MELEE), load_scenario(CRYPT)
    (sample, rolls, attacks), (_, crypt_rolls, _) = sampled(melee), sampled(crypt)
    faces = np.array([each for stream in sample for each in stream.draws], np.uint32)
    ends = np.cumsum([0, *(len(stream.draws) for stream in sample)], dtype=np.uint32)
    rounds = fights // SAMPLED_FIGHTS
    sides = [
        partial(timed, partial(simulate, melee, fights, 1, 1)),
        partial(timed, partial(simulate, melee, fights, 1, 2)),
        partial(timed, partial(simulate, crypt, fights, 1, 2)),
        partial(timed, partial(draw, np.zeros(1, CURSOR), faces, ends, rounds)),
        partial(peer, "roll", rolls),
        partial(peer, "roll", crypt_rolls),
    ]
    in_turn(1, *sides)
    counts = (fights, fights, fights, rounds * SAMPLED_FIGHTS, SAMPLED_FIGHTS, SAMPLED_FIGHTS)
    one, two, monstrous, bare, d20, crypt_d20 = (
        time / count for (time, _), count in zip(in_turn(runs, *sides), counts, strict=True)
    )
    for work, ours, made, theirs in (
        ("The crypt, with every option, two threads", monstrous, crypt_rolls, crypt_d20),
        ("The melee, two threads", two, rolls, d20),
    ):
        row(work, ours, f"`d20` making its {len(made) / SAMPLED_FIGHTS:.0f} rolls", theirs, least=500)
    row("The same", two, "one thread", one, least=1.6)
    numbers = f"its {len(faces) / SAMPLED_FIGHTS / attacks:.1f} random numbers alone, one by one"
    row(f"An attack ({attacks:.0f} a fight), one thread", one / attacks, numbers, bare / attacks, most=5)


def report_balance(runs: int) -> None:
    asked = search(load_scenario(MELEE), "Brigand", 92)
    count = balance(asked, budgets.DEFAULT_FIGHTS, 1).count
    (whole, _), (once, _) = in_turn(
        runs,
        partial(timed, partial(balance, asked, budgets.DEFAULT_FIGHTS, 1)),
        partial(timed, partial(simulate, asked.against(count), budgets.DEFAULT_FIGHTS, 1)),
    )
    row("`balance`, Brigand at 92%", whole, f"one simulation of its answer, {count}", once, most=3)


def report_reach() -> None:
    print("\n| Alone | Time | Peak memory allocated |\n|---|---|---|")
    scenario = load_scenario(MELEE)
    for work, task in {
        "Exact, minor, 50 attacks": partial(our_curve, SWORD | {"con": 14, "minor": True}, 50),
        "Exact, `pools`, 10 attacks": partial(our_curve, SWORD | {"con": 14}, 10),
        "The same, with a helmet": partial(our_curve, SWORD | {"con": 14, "helmet": "gambeson"}, 10),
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
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--fights", type=int, default=400_000, help=f"in each run; at least {SAMPLED_FIGHTS}")
    parser.add_argument("--tables", type=int, default=2, help="new installs of each kind; 0 skips them")
    asked = parser.parse_args()
    if not PEERS.exists():
        sys.exit("The peers are not installed: run `make bench ONLY=lab`.")
    print(HEADER)
    with answering([PEERS, "-m", "benchmarks.lab_peers"]) as peer:
        report_curves(peer, asked.runs)
        report_fights(peer, asked.runs, max(asked.fights, SAMPLED_FIGHTS))
    report_balance(asked.runs)
    if asked.tables:
        lab_table.report(asked.tables)
    report_reach()


if __name__ == "__main__":
    main()
