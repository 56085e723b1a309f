"""How quick the command line is, and how it scales with the journal.

Every figure is that of a whole `balafre` process, saving to disk, with its bytecode cached as after
`pip install`. Runs are interleaved, so that a busy machine slows both sides of a ratio.
"""

import argparse
import os
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import mean, median
from typing import NamedTuple

from balafre.campaign import commands as c
from balafre.campaign.journal import Journal
from balafre.rules.ruleset.loading import preset

BALAFRE = str(Path(sysconfig.get_path("scripts")) / "balafre")
IMPORTS = [sys.executable, "-c", "import click, msgspec, sqlite3"]
HIT = ["hit", "Target", "2d6+2", "--type", "slashing", "--seed", "1"]
PARTY = {"Aude": "mail-gambeson", "Bastien": "leather", "Céleste": "scale", "Dago": "plate"}
AMEND = ["amend", str(len(PARTY) + 3), "--damage", "1", "--type", "slashing", "--dry-run"]

# A child's peak memory is never reported below that of its parent, so a small parent starts it.
METER = """
import os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(status != 0)
"""


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float


def cost(words: list[str]) -> Cost:
    seconds, cpu, peak = subprocess.check_output([sys.executable, "-S", "-c", METER, *words]).split()
    return Cost(float(seconds), float(cpu), int(peak) / (1e6 if sys.platform == "darwin" else 1e3))


def evenings(dice: Random) -> Iterator[c.Command]:
    """Fights of four turns, each followed by revival, bandages, rest and repairs, so that all cost alike."""
    yield c.Add(name="Target", con=14, armour="mail")
    yield from (c.Add(name=name, con=18, armour=armour) for name, armour in PARTY.items())
    while True:
        yield c.Fight()
        for _ in range(4):
            for name in dice.sample(sorted(PARTY), 3):
                yield c.Hit((name,), "1d6+2", dice.choice(["slashing", "piercing", "blunt"]))
            yield c.Turn()
        for name in PARTY:
            yield c.Edit(name=name, hp=50, state="unconscious", drop_checks=True)
            yield c.Staunch(name)
        yield c.Rest(60)
        for name in PARTY:
            yield c.Wake(name)
            yield c.Repair(name)


def campaigns(folder: Path, sizes: list[int]) -> dict[int, Path]:
    """One campaign, really played, and copied as it reaches each size."""
    dice, paths = Random(1), {size: folder / f"{size}.balafre" for size in sizes}
    commands = evenings(dice)
    with closing(Journal.in_memory(preset("pools"))) as journal:
        for size, path in paths.items():
            while journal.state.head < size:
                journal.play(next(commands), dice.getrandbits(32))
            journal.copy_to(path)
    return paths


def interleaved(lines: list[list[str]], runs: int, undone: bool = False) -> list[Cost]:
    """The median cost of each. With `undone`, the blow is taken back, so that every run strikes alike."""
    found: list[list[Cost]] = [[] for _ in lines]
    for _ in range(runs):
        for costs, words in zip(found, lines, strict=True):
            costs.append(cost(words))
            if undone and words[0] == BALAFRE:
                with closing(Journal.open(Path(words[2]))) as journal:
                    journal.play(c.Undo())
    return [Cost(*map(median, zip(*costs, strict=True))) for costs in found]


def on(path: Path, *words: object) -> list[str]:
    return [BALAFRE, "--file", str(path), *map(str, words)]


def verdict(ratio: float, target: float) -> str:
    return f"{ratio:.2f}× | ≤ {target:g}×{'' if ratio <= target else ', **missed**'}"


def report_hit(paths: dict[int, Path], runs: int) -> None:
    lines = [IMPORTS, on(paths[1], *HIT), on(paths[10_000], *HIT)]
    interleaved(lines, 1, undone=True)
    imports, new, long = (each.seconds for each in interleaved(lines, runs, undone=True))
    print(f"| `balafre hit`, median of {runs} | Time | Against | Ratio | Target |\n|---|---|---|---|---|")
    against = f"importing Click, msgspec and sqlite3: {1000 * imports:.0f} ms"
    print(f"| New campaign | {1000 * new:.0f} ms | {against} | {verdict(new / imports, 2)} |")
    print(f"| 10,000 entries | {1000 * long:.0f} ms | a new campaign | {verdict(long / new, 1.5)} |")


def report_growth(paths: dict[int, Path], large: int, runs: int) -> None:
    work = {
        "`hit`": lambda size: HIT,
        "`show --entry`, halfway": lambda size: ["show", "--entry", size // 2],
        "`log --json`": lambda size: ["log", "--json"],
        "`amend` of the first blow, whose trace heals": lambda size: AMEND,
        # Nobody repairs this armour, so every later entry is resolved again.
        "`amend` of the first blow, whose trace lasts": lambda size: [*AMEND, "--target", "Target"],
    }
    linear = f"linear: {large / 10_000:g}×"
    print(f"\n| Command | 10,000 entries | {large:,} entries | CPU time ({linear}) | Memory ({linear}) |")
    print("|---|---|---|---|---|")
    for name, words in work.items():
        # The short run is the noisier: it is taken before and after the long one.
        lines = [on(paths[size], *words(size)) for size in (10_000, large, 10_000)]
        first, many, last = interleaved(lines, runs, undone=name == "`hit`")
        few = Cost(*map(mean, zip(first, last, strict=True)))
        cells = [f"{each.cpu:.2f} s, {each.megabytes:.0f} MB" for each in (few, many)]
        cells += [f"{many.cpu / few.cpu:.1f}×", f"{many.megabytes / few.megabytes:.1f}×"]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=41, help="of `hit`")
    parser.add_argument("--entries", type=int, default=100_000, help="the longest journal; 0 skips growth")
    parser.add_argument("--growth-runs", type=int, default=1)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.update(PYTHONPYCACHEPREFIX=f"{folder}/bytecode", BALAFRE_HOME=folder, BALAFRE_LANG="fr")
        paths = campaigns(Path(folder), sorted({1, 10_000, asked.entries or 1}))
        report_hit(paths, asked.runs)
        if asked.entries:
            report_growth(paths, asked.entries, asked.growth_runs)


if __name__ == "__main__":
    main()
