"""Real writers, killed at random moments. `make soak` raises `BALAFRE_KILLS` to 200."""

import os
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path
from random import Random

import httpx
import pytest

from tests.campaign.storage.writer import SEEDS_EACH, post_blow, saved_seeds, start_writer
from tests.table import Served

KILLS = int(os.environ.get("BALAFRE_KILLS", "12"))
SHARE = {"command": KILLS - 2 * (KILLS // 3), "script": KILLS // 3, "server": KILLS // 3}
SCRIPT_BLOWS = 5


def unfinished_write(path):
    return Path(f"{path}-journal").exists()


def wait_for_a_moment(path, dice):
    """Any moment at all, and half the time the next one at which a write is under way."""
    time.sleep(dice.uniform(0, 0.05))
    deadline = time.monotonic() + dice.choice([0, 1])
    while not unfinished_write(path) and time.monotonic() < deadline:
        time.sleep(0)


def kill_a_command_line(path, first, blows, dice):
    with start_writer(path, first, SEEDS_EACH // blows, blows) as writer:
        printed = writer.stdout.readline()
        wait_for_a_moment(path, dice)
        writer.kill()
        printed += writer.stdout.read()
    assert writer.returncode < 0
    return [int(seed) for line in printed.split("\n")[:-1] for seed in line.split()]


def kill_the_server(path, first, dice):
    def strike():
        with suppress(httpx.TransportError):
            for seed in count(first + 1):
                acknowledged.append(post_blow(table.gm, seed))

    with ThreadPoolExecutor(1) as pool, Served(path) as table:
        acknowledged = [post_blow(table.gm, first)]
        striking = pool.submit(strike)
        wait_for_a_moment(path, dice)
        assert table.stop(kill=True) == ""
        striking.result()
    return acknowledged


@pytest.mark.parametrize("victim", SHARE)
def test_every_acknowledged_entry_survives_and_none_is_half_written(tough, victim):
    dice, kept, tally = Random(victim), [], Counter()
    blows = SCRIPT_BLOWS if victim == "script" else 1
    for first in range(0, SHARE[victim] * SEEDS_EACH, SEEDS_EACH):
        if victim == "server":
            acknowledged = kill_the_server(tough.path, first, dice)
        else:
            acknowledged = kill_a_command_line(tough.path, first, blows, dice)
        tally.update(kills=1, during_a_write=unfinished_write(tough.path), acknowledged=len(acknowledged))
        # The command under way may have been saved too, whole, with no time left to say so.
        under_way = range(first + len(acknowledged), first + len(acknowledged) + blows)
        saved = saved_seeds(tough)
        assert acknowledged
        assert saved in ([*kept, *acknowledged], [*kept, *acknowledged, *under_way])
        kept = saved
    print(victim, dict(tally))


DIES_HALFWAY = """
import os, sys
from pathlib import Path
from balafre.campaign.commands import Add
from balafre.campaign.journal import Journal
journal = Journal.open(Path(sys.argv[1]))
with journal.writing() as store:
    store.connection.execute("PRAGMA cache_size=1")
    journal.play(Add(name="B", con=9, count=900))
    os.kill(os.getpid(), 9)
"""


def test_an_open_table_carries_on_after_a_writer_dies_with_half_its_entry_in_the_file(tough):
    with Served(tough.path) as table:
        post_blow(table.gm, 1)
        size = tough.path.stat().st_size
        assert subprocess.run([sys.executable, "-c", DIES_HALFWAY, tough.path]).returncode == -9
        assert tough.path.stat().st_size > size
        assert [each["name"] for each in table.gm.get("/api/state").json()["characters"]] == ["A"]
        post_blow(table.gm, 2)
    assert saved_seeds(tough) == [1, 2]
