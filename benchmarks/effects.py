"""What a lasting effect adds to a long stretch of turns, and what a long rest adds to a short one.

`turn 10000` on 40 characters, with a fixed `--gain 1` on each and without: as a whole `balafre` process, and
as the command alone, inside a running program. Then `rest 10000` and `rest 1` on 40 hurt characters, as the
command alone. Runs are interleaved, and figures are medians of CPU time.
"""

import argparse
import os
import shutil
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import median
from time import process_time

from balafre.campaign import commands as c
from balafre.campaign.journal import Journal
from balafre.rules.ruleset.loading import preset
from balafre.rules.ruleset.model import Edition
from balafre.rules.sheets import converted
from benchmarks.commands import cost, on, verdict

NAMES = tuple(f"Troll {number}" for number in range(1, 41))
TURNS = DAYS = 10_000
CASTS: dict[str, list[c.Command]] = {
    "unhurt": [],
    "hurt and bandaged": [c.Hit(NAMES, "9", at="chest"), c.Staunch(names=NAMES)],
    "bleeding": [c.Hit(NAMES, "9", at="chest"), c.Hit(NAMES, "12", at="left-hand")],
}
HURT: list[c.Command] = [*CASTS["bleeding"], c.Hit(NAMES, "3", at="head"), c.Staunch(names=NAMES)]
RESTING: dict[str, tuple[Edition, list[c.Command]]] = {
    "`pools`": ("pools", HURT),
    "`pools`, with an infection": ("pools", [*HURT, c.SetEffect(NAMES, "Infection", days=7, lose=2)]),
    "`wounds`": ("wounds", HURT),
}


def prepared(path: Path, commands: list[c.Command], edition: Edition = "pools") -> Path:
    cast = c.Add(name="Troll", con=12, count=len(NAMES))
    with closing(Journal.in_memory(preset(edition))) as journal:
        for command in (cast if edition == "pools" else converted(preset(edition), cast), *commands):
            journal.play(command, 1)
        journal.copy_to(path)
    return path


def alone(path: Path, command: c.Command) -> float:
    with closing(Journal.open(shutil.copy(path, path.with_suffix(".copy")))) as journal:
        start = process_time()
        journal.play(command, 1)
        return process_time() - start


def times(path: Path) -> tuple[float, float]:
    """Those of the process, and of the command alone."""
    copy = shutil.copy(path, path.with_suffix(".copy"))
    return cost(on(Path(copy), "turn", TURNS)).cpu, alone(path, c.Turn(TURNS))


def rests(folder: str, runs: int) -> None:
    print(f"\n| {len(NAMES)} hurt characters | `rest 1` | `rest {DAYS}` | Ratio | Target |")
    print("|---|---|---|---|---|")
    for rank, (name, (edition, commands)) in enumerate(RESTING.items()):
        path = prepared(Path(folder, f"rest-{rank}.balafre"), commands, edition)
        samples = [(alone(path, c.Rest(1)), alone(path, c.Rest(DAYS))) for _ in range(runs)]
        short, long = (median(column) * 1000 for column in zip(*samples, strict=True))
        print(f"| {name} | {short:.1f} ms | {long:.1f} ms | {verdict(long / short, 3)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=9)
    runs = parser.parse_args().runs
    print(f"| `turn {TURNS}`, {len(NAMES)} characters | Without | With `--gain 1` | Ratio | Target |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.update(PYTHONPYCACHEPREFIX=f"{folder}/bytecode", BALAFRE_HOME=folder)
        for name, commands in CASTS.items():
            plain = prepared(Path(folder, f"{name}.balafre"), commands)
            gaining = prepared(
                Path(folder, f"{name}+.balafre"), [*commands, c.SetEffect(NAMES, "Troll", gain=1)]
            )
            samples = [(*times(plain), *times(gaining)) for _ in range(runs)]
            medians = [median(column) * 1000 for column in zip(*samples, strict=True)]
            for what, bare, gain in (("process", *medians[0::2]), ("command alone", *medians[1::2])):
                print(f"| {name}, {what} | {bare:.1f} ms | {gain:.1f} ms | {verdict(gain / bare, 3)} |")
        rests(folder, runs)


if __name__ == "__main__":
    main()
