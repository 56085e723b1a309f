"""What happens to a campaign's files, and a reading of them that owes nothing to Balafre."""

import json
import os
import shutil
import sqlite3
import time
from contextlib import closing, contextmanager, suppress
from itertools import count

import pytest

from balafre.campaign.storage import database


def seeds_in(path):
    """Those of its entries, in order, or none if it is damaged. An unfinished write is not undone."""
    with (
        suppress(sqlite3.Error, ValueError, TypeError),
        closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as file,
    ):
        return [
            json.loads(body).get("seed") for (body,) in file.execute("SELECT body FROM entries ORDER BY id")
        ]
    return []


def backed_up(path):
    """The seeds of each file among its backups."""
    return [seeds_in(each) for each in sorted(path.with_name(f"{path.name}.backups").glob("*.balafre"))]


def photograph(folder, to):
    """A copy, as a kill would leave the folder: two names of one file stay so."""
    copies = {}
    for each in sorted(folder.rglob("*")):
        (target := to / each.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
        if each.is_file():
            first = copies.setdefault(each.stat().st_ino, target)
            shutil.copyfile(each, target) if first == target else LINK(first, target)


LINK = os.link


@contextmanager
def between_steps(act):
    """Calls `act(n)` just before and just after each step that changes a name or commits a write."""
    numbers = count()

    def watched(step):
        def call(*arguments, **options):
            act(next(numbers))
            done = step(*arguments, **options)
            act(next(numbers))
            return done

        return call

    with pytest.MonkeyPatch.context() as patch:
        for owner, name in (
            (os, "rename"),
            (os, "replace"),
            (os, "link"),
            (os, "unlink"),
            (database, "commit"),
        ):
            patch.setattr(owner, name, watched(getattr(owner, name)))
        yield


def cut_a_write_short(path):
    """As if a writer had died with half of its pages in the file."""
    leftover = database.leftover_of(path)
    with closing(sqlite3.connect(path, isolation_level=None)) as writer:
        writer.executescript("PRAGMA cache_size=1; BEGIN; UPDATE snapshots SET crc = 0")
        writer.execute(
            "INSERT INTO entries SELECT max(id) + 1, 'hit', NULL, NULL, 0, zeroblob(300000) FROM entries"
        )
        half_written, undoing = path.read_bytes(), leftover.read_bytes()
        writer.execute("ROLLBACK")
    path.write_bytes(half_written)
    leftover.write_bytes(undoing)


class Clock:
    """The one that dates entries and backups. It ticks at each look."""

    def __init__(self, monkeypatch, now=None):
        self.now, gmtime = now or time.time(), time.gmtime
        monkeypatch.setattr(time, "time", self._read)
        monkeypatch.setattr(
            time, "gmtime", lambda seconds=None: gmtime(self.now if seconds is None else seconds)
        )

    def _read(self):
        self.now += 0.001
        return self.now

    def move(self, minutes=0, days=0):
        self.now += 60 * minutes + 86_400 * days
