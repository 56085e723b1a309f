"""How the backups' folder grows over a year of weekly evenings, and what the table's live copy costs a blow.

Each evening has three fights of 40 entries in four hours, on a simulated clock.
"""

import time
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

from balafre.campaign.commands import Add, Command, Fight, Hit
from balafre.campaign.journal import Journal
from balafre.campaign.storage import backups
from balafre.rules.ruleset.loading import load_rules

EVENINGS, FIGHTS, ENTRIES = 52, 3, 40
SHOWN = (1, 13, 26, 52)
BLOWS = 200
_WEEK, _EVENING = 7 * 86_400, 4 * 3600


def _entry(rank: int) -> Command:
    """A blow on one of four heroes, each of whom is hurt in three places."""
    return Hit((f"Hero {rank % 4 + 1}",), 1, "slashing", ("chest", "abdomen", "left-thigh")[rank % 3])


def _campaign(path: Path) -> Journal:
    journal = Journal.create(path, load_rules("pools"))
    journal.play(Add(name="Hero", con=1000, count=4))
    return journal


def growth(path: Path) -> None:
    print("| Evenings | Entries | Campaign | Backups | Their size | Ratio |\n|---|---|---|---|---|---|")
    now = time.mktime((2026, 1, 2, 20, 0, 0, 0, 0, -1))
    with closing(_campaign(path)) as journal, patch("time.time", lambda: now):
        for evening in range(1, EVENINGS + 1):
            for _ in range(FIGHTS):
                with journal.writing():
                    for rank in range(ENTRIES - 1):
                        journal.play(_entry(rank + evening))
                    journal.play(Fight())
                now += _EVENING / FIGHTS
                journal.back_up("fight")
            now += _WEEK - _EVENING
            if evening in SHOWN:
                size, sizes = path.stat().st_size, [each.path.stat().st_size for each in backups.of(path)]
                cells = (
                    evening,
                    journal.state.head,
                    f"{size / 1e6:.1f} MB",
                    len(sizes),
                    f"{sum(sizes) / 1e6:.0f} MB",
                )
                print("|", " | ".join(map(str, cells)), f"| {sum(sizes) / size:.0f} |")


def live_copy(folder: Path) -> None:
    with closing(_campaign(folder / "bare")) as bare, closing(_campaign(folder / "copied")) as copied:
        copied.file.live_copy.is_wanted = True
        took: dict[Journal, list[float]] = {bare: [], copied: []}
        for rank in range(BLOWS):
            for journal, times in took.items():
                began = time.perf_counter()
                journal.play(_entry(rank))
                times.append(1000 * (time.perf_counter() - began))
    without, with_it = (median(times) for times in took.values())
    print(f"A write takes {without:.2f} ms, and {with_it:.2f} ms with the live copy (medians of {BLOWS})")


def main() -> None:
    with TemporaryDirectory() as scratch:
        growth(Path(scratch) / "year.balafre")
        live_copy(Path(scratch))


if __name__ == "__main__":
    main()
