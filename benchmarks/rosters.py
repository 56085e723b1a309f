"""Importing a roster of 100 rows and of 1,000: ten times the rows should cost about ten times as much."""

import csv
import io
import time
import tracemalloc
from collections.abc import Callable
from contextlib import closing

from balafre.campaign.commands import Import
from balafre.campaign.journal import Journal
from balafre.exchange.rosters.reader import read_roster
from balafre.rules.ruleset.loading import preset
from tests.exchange.support import ods, xlsx

SIZES = (100, 1_000)
REPEATS = 7
_ARMOURS = ("cuir", "cotte de mailles", "Écailles", "aucune")

Rows = list[list[object]]


def rows(count: int) -> Rows:
    header: list[object] = ["Nom", "CON", "Armure", "Bouclier", "Figurant", "Compétence", "Dégâts", "Type"]
    return [header] + [
        [f"Héros {n}", 8 + n % 12, _ARMOURS[n % 4], "10 %", "non", 40 + n % 50, "2d6+2", "tranchant"]
        for n in range(count)
    ]


def french_csv(table: Rows) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=";").writerows(table)
    return text.getvalue().encode("cp1252")


def import_roster(data: bytes) -> None:
    """From the file's bytes to the entry, in a campaign held in memory so that the disk adds no noise."""
    with closing(Journal.in_memory(preset("pools"))) as journal:
        journal.play(Import(read_roster(data, "", journal.state).characters))


def seconds(data: bytes) -> float:
    start = time.process_time()
    import_roster(data)
    return time.process_time() - start


def peak_bytes(data: bytes) -> int:
    tracemalloc.start()
    try:
        import_roster(data)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def main() -> None:
    writers: dict[str, Callable[[Rows], bytes]] = {"CSV": french_csv, "XLSX": xlsx, "ODS": ods}
    print("| Format | 100 rows | 1,000 rows | Time ratio | Peak at 100 | Peak at 1,000 | Memory ratio |")
    print("|---|---|---|---|---|---|---|")
    for name, write in writers.items():
        files = [write(rows(count)) for count in SIZES]
        rounds = [[seconds(data) for data in files] for _ in range(REPEATS)]
        few, many = map(min, zip(*rounds, strict=True))
        small, large = map(peak_bytes, files)
        print(
            f"| {name} | {few * 1e3:.0f} ms | {many * 1e3:.0f} ms | {many / few:.1f}× "
            f"| {small / 1e6:.2f} MB | {large / 1e6:.2f} MB | {large / small:.1f}× |"
        )


if __name__ == "__main__":
    main()
