"""Real writers, killed at random moments. `make soak` raises `BALAFRE_KILLS` to 1,000."""

import os
import shutil
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count
from random import Random

import httpx
import pytest

from balafre.campaign.journal import Journal
from balafre.campaign.storage import backups, database, folder, schema, unfinished_write
from balafre.exchange.archive.campaign_json import export_campaign, read_campaign
from tests.campaign.storage.mishaps import backed_up, seeds_in
from tests.campaign.storage.writer import SEEDS_EACH, post_blow, saved_seeds, start
from tests.conftest import Cli
from tests.released.support import open_frozen
from tests.table import Served

KILLS = int(os.environ.get("BALAFRE_KILLS", "9"))
VICTIMS = ("command", "script", "server", "backup", "upgrade", "correction", "restore", "salvage", "rename")
SHARE = {victim: len(range(rank, KILLS, len(VICTIMS))) for rank, victim in enumerate(VICTIMS)}
SCRIPT_BLOWS = 5


def is_writing(path):
    return database.leftover_of(path).exists()


def drafts(path):
    return list(backups.folder_of(path).glob(".*.tmp"))


def wait_for_a_moment(path, dice, under_way=is_writing, within=0.05):
    """Any moment at all, and half the time the next one at which a write is under way."""
    time.sleep(dice.uniform(0, within))
    deadline = time.monotonic() + dice.choice([0, 1])
    while not under_way(path) and time.monotonic() < deadline:
        time.sleep(0)


def kill(writer, wait):
    """Returns the numbers that it printed. `wait` is given the first."""
    with writer:
        printed = writer.stdout.readline()
        wait(int(printed.split()[0]))
        writer.kill()
        printed += writer.stdout.read()
    assert writer.returncode < 0
    return [int(number) for line in printed.split("\n")[:-1] for number in line.split()]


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


@pytest.mark.parametrize("victim", ["command", "script", "server"])
def test_every_acknowledged_entry_survives_and_none_is_half_written(tough, victim):
    dice, kept, tally = Random(victim), [], Counter()
    blows = SCRIPT_BLOWS if victim == "script" else 1
    for first in range(0, SHARE[victim] * SEEDS_EACH, SEEDS_EACH):
        if victim == "server":
            acknowledged = kill_the_server(tough.path, first, dice)
        else:
            writer = start("strike", tough.path, first, SEEDS_EACH // blows, blows)
            acknowledged = kill(writer, lambda _: wait_for_a_moment(tough.path, dice))
        tally.update(kills=1, during_a_write=is_writing(tough.path), acknowledged=len(acknowledged))
        # The command under way may have been saved too, whole, with no time left to say so.
        under_way = range(first + len(acknowledged), first + len(acknowledged) + blows)
        saved = saved_seeds(tough)
        assert saved in ([*kept, *acknowledged], [*kept, *acknowledged, *under_way])
        kept = saved
    print(victim, dict(tally))


def test_a_backup_is_whole_or_absent(tough):
    dice, kept, tally = Random("backup"), [], Counter()
    for first in range(0, SHARE["backup"] * SEEDS_EACH, SEEDS_EACH):
        writer = start("back_up", tough.path, first)
        acknowledged = kill(writer, lambda _: wait_for_a_moment(tough.path, dice, drafts))
        tally.update(kills=1, during_a_copy=bool(drafts(tough.path)), acknowledged=len(acknowledged))
        for draft in drafts(tough.path):
            draft.unlink()
        saved = saved_seeds(tough)
        assert saved in ([*kept, *acknowledged], [*kept, *acknowledged, first + len(acknowledged)])
        copies = [saved_seeds(Cli(each.path)) for each in backups.of(tough.path) if each.is_routine]
        assert [copy for copy in copies if copy != saved[: len(copy)]] == []
        assert acknowledged[-1] in copies[0]
        kept = saved
    print("backup", dict(tally))


@pytest.mark.parametrize("victim", ["restore", "salvage"])
def test_a_campaign_that_is_being_replaced_is_never_missing_and_loses_nothing(tough, victim):
    dice, tally, start_over = Random(victim), Counter(), tough.path.read_bytes()
    for _ in range(SHARE[victim]):
        tough.path.write_bytes(start_over)
        tough("fight")
        writer = start(victim, tough.path, 1)
        acknowledged = kill(writer, lambda _: wait_for_a_moment(tough.path, dice, drafts_beside))
        tally.update(kills=1, during_a_swap=bool(drafts_beside(tough.path)), acknowledged=len(acknowledged))
        tough("show")
        assert set(acknowledged).difference(seeds_in(tough.path), *backed_up(tough.path)) == set()
        shutil.rmtree(backups.folder_of(tough.path))
        for stray in (*drafts_beside(tough.path), database.leftover_of(tough.path)):
            stray.unlink(missing_ok=True)
    print(victim, dict(tally))


def drafts_beside(path):
    return list(path.parent.glob(".*.tmp"))


def test_a_rename_is_whole_by_the_next_start(cli):
    dice, tally, note = Random("rename"), Counter(), folder.made_data_folder() / "moving"
    cli.path = folder.first_campaign()
    cli("new")
    cli("fight --seed 7")
    for first in range(0, SHARE["rename"] * SEEDS_EACH, SEEDS_EACH):
        acknowledged = kill(start("rename", "", first), lambda _: time.sleep(dice.uniform(0, 0.02)))
        tally.update(kills=1, during_a_rename=note.exists(), acknowledged=len(acknowledged))
        path = folder.default_campaign()
        assert int(path.stem) - acknowledged[-1] in (0, 1)
        assert (folder.campaigns(), seeds_in(path), backed_up(path)) == ([path], [7], [[7]])
    print("rename", dict(tally))


def contents(path):
    unfinished_write.settle(path)
    with backups.looking_into(path) as store:
        store.verify()
        return database.format_of(store.connection), store.tokens(), list(store.entries())


def test_an_upgrade_is_all_or_nothing_and_never_without_its_backup(cli, tmp_path):
    dice, tally = Random("upgrade"), Counter()
    open_frozen(cli, "wounds")
    original = contents(cli.path)
    cli("show")
    _, tokens, upgraded = contents(cli.path)
    assert (tokens, upgraded != original[2]) == (original[1], True)
    for _ in range(SHARE["upgrade"]):
        cli.path = tmp_path / "killed" / "old.balafre"
        cli.path.parent.mkdir()
        open_frozen(cli, "wounds")
        _, *turns = kill(
            start("upgrade", cli.path), lambda took: wait_for_a_moment(cli.path, dice, within=took / 700)
        )
        tally.update(kills=1, during_a_write=is_writing(cli.path))
        copies = [contents(each.path) for each in backups.of(cli.path) if each.reason.startswith("format")]
        if (found := contents(cli.path)) == original:
            assert (turns, copies in ([], [original])) == ([], True)
            tally.update(left_in_format_1=1)
            cli("show")
            found = contents(cli.path)
        assert found[:2] == (schema.FORMAT, tokens)
        assert found[2][: len(upgraded)] == upgraded
        assert len(found[2]) - len(upgraded) - len(turns) in (0, 1)
        assert contents(backups.of(cli.path)[-1].path) == original
        shutil.rmtree(cli.path.parent)
    print("upgrade", dict(tally))


def test_a_correction_is_all_or_nothing(tough):
    dice, tally, later = Random("correction"), Counter(), 30
    for _ in range(1 + later):
        tough("hit A 1 --type fall")
    uncorrected = tough.path.read_bytes()
    for _ in range(SHARE["correction"]):
        tough.path.write_bytes(uncorrected)
        acknowledged = kill(start("correct", tough.path), lambda _: wait_for_a_moment(tough.path, dice))
        tally.update(kills=1, during_a_write=is_writing(tough.path), acknowledged=len(acknowledged))
        saved = [int(each["command"]["damage"]) for each in tough.json("log")["entries"][2 + later :]]
        assert saved in (acknowledged, [*acknowledged, acknowledged[-1] + 1])
        # An import checks that each correction's retellings lead to the table that it gives.
        with closing(Journal.open(tough.path)) as journal, closing(read_campaign(export_campaign(journal))):
            assert [each.lost for each in journal.state.cast.values()] == [saved[-1] + later]
        # A write that was cut short before it touched the file leaves a journal that nothing needs.
        database.leftover_of(tough.path).unlink(missing_ok=True)
    print("correction", dict(tally))


DIES_HALFWAY = """
import os, sys
from pathlib import Path
from balafre.campaign.commands import Add
from balafre.campaign.journal import Journal
journal = Journal.open(Path(sys.argv[1]))
with journal.reading() as store:
    pass
store.connection.executescript("PRAGMA cache_size=1; PRAGMA cache_spill=ON")
with journal.writing():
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
