"""How long a correction holds the write lock, how imports of them grow, and the Story page's memory.

Linux only.
"""

import argparse
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random
from statistics import median
from timeit import repeat

from balafre.campaign import commands as c
from balafre.campaign.journal import Journal
from balafre.campaign.storage.store import Store
from balafre.exchange.archive.campaign_json import export_campaign, read_campaign
from balafre.rules.ruleset.loading import preset
from benchmarks.commands import verdict
from tests.table import Served


class TimedJournal(Journal):
    locked = 0.0

    @contextmanager
    def writing(self) -> Iterator[Store]:
        start = time.perf_counter()
        with super().writing() as store:
            yield store
        self.locked += time.perf_counter() - start


def campaign(path: Path, characters: int, entries: int) -> Path:
    """Blows that are healed at once, point for point, so that a changed first blow never heals."""
    dice = Random(1)
    with closing(Journal.in_memory(preset("pools"))) as journal:
        journal.play(c.Add(name="Brigand", con=14, count=characters))
        journal.play(c.Hit(("Brigand 1",), 2, "fire"))
        while journal.state.head < entries:
            name, points = f"Brigand {dice.randint(1, characters)}", dice.randint(1, 6)
            for command in (c.Hit((name,), points, "fire"), c.Heal(name, points), c.Turn()):
                journal.play(command, dice.getrandbits(32))
        journal.copy_to(path)
    return path


def correct(original: Path, targets: int) -> tuple[float, float]:
    """Seconds in all, and under the lock."""
    path = shutil.copyfile(original, original.with_stem("corrected"))
    names = tuple(f"Brigand {number}" for number in range(1, targets + 1))
    with closing(TimedJournal.open(path)) as journal:
        assert isinstance(journal, TimedJournal)
        start = time.perf_counter()
        journal.play(c.Amend(2, damage=3, targets=names))
        return time.perf_counter() - start, journal.locked


def import_seconds(voids: int) -> float:
    """Of an export in which each void strikes out the one before."""
    with closing(Journal.in_memory(preset("pools"))) as journal:
        journal.play(c.Add(name="Brigand", con=14))
        journal.play(c.Hit(("Brigand",), 2, "fire"))
        for _ in range(voids):
            journal.play(c.Void(journal.state.head))
        export = export_campaign(journal)
    return min(repeat(lambda: read_campaign(export).close(), timer=time.process_time, number=1, repeat=7))


def story_megabytes(path: Path) -> float:
    with Served(path) as table:
        assert "<article" in table.gm.get("/history", timeout=300).text
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{table.process.pid}/status").read_text())
    assert peak
    return int(peak[1]) / 1e3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=10_000)
    parser.add_argument("--runs", type=int, default=3)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(BALAFRE_HOME=folder, BALAFRE_BACKGROUND="off")
        few, many = (campaign(Path(folder, f"{n}.balafre"), n, asked.entries) for n in (40, 400))
        print(f"| Amending the first of {asked.entries:,} entries | In all | Locked | Share | Target |")
        print("|---|---|---|---|---|")
        for label, targets in (("One of 40 characters keeps the trace", 1), ("All 40 keep it", 40)):
            total, locked = map(median, zip(*(correct(few, targets) for _ in range(asked.runs)), strict=True))
            print(f"| {label} | {total:.2f} s | {1000 * locked:.0f} ms | {locked / total:.1%} | < 10% |")
        short, long = import_seconds(30), import_seconds(300)
        print("\n| Importing chained voids | 30 | 300 | Ratio | Target |\n|---|---|---|---|---|")
        print(f"| CPU time | {1000 * short:.0f} ms | {1000 * long:.0f} ms | {verdict(long / short, 10)} |")
        small, large = story_megabytes(few), story_megabytes(many)
        print("\n| The table's peak memory | 40 characters | 400 | Ratio | Target |\n|---|---|---|---|---|")
        print(f"| After the Story page | {small:.0f} MB | {large:.0f} MB | {verdict(large / small, 1.3)} |")


if __name__ == "__main__":
    main()
