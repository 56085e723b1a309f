"""Importing a roster of 100 rows and of 1,000: ten times the rows should cost about ten times as much."""

import csv
import io
import re
import time
import tracemalloc
from collections.abc import Callable
from contextlib import closing

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Import
from balafre.campaign.journal import Journal
from balafre.exchange.rosters.reader import read_roster
from balafre.rules.ruleset.loading import preset
from tests.exchange.support import ods, unzipped, xlsx, zipped

SIZES = (100, 1_000)
REPEATS = 5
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


def outsize() -> dict[str, bytes]:
    parts = unzipped(xlsx(rows(1)))

    def repeating(part: str, pattern: bytes, times: int) -> bytes:
        return zipped(parts | {part: re.sub(pattern, lambda found: found[0] * times, parts[part], count=1)})

    return {
        "100 MB once unpacked": repeating("xl/worksheets/sheet1.xml", b" ", 100_000_000),
        "A million cells": repeating("xl/worksheets/sheet1.xml", b"<c .*?</c>", 1_000_000),
        "100,000 styles": repeating("xl/styles.xml", b"<xf [^>]*/>", 100_000),
        "2,000 sheets": repeating("xl/workbook.xml", b"<sheet [^>]*>", 2_000),
    }


def seconds_to_refuse(data: bytes) -> float:
    start = time.process_time()
    try:
        import_roster(data)
    except Refusal:
        return time.process_time() - start
    raise SystemExit("An outsize workbook was imported.")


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
    print("\n| Refused workbook | Time | Against 1,000 rows |\n|---|---|---|")
    sound = seconds(xlsx(rows(SIZES[-1])))
    for name, data in outsize().items():
        refusal = seconds_to_refuse(data)
        print(f"| {name} | {refusal * 1e3:.0f} ms | {refusal / sound:.2f}× |")


if __name__ == "__main__":
    main()
