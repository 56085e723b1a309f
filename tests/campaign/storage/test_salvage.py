"""`salvage`: every entry before the first damaged one, and a word on what is lost."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from random import Random

import pytest

from balafre.campaign import recovery
from balafre.campaign.storage import backups
from tests import DATA, cases
from tests.conftest import Cli
from tests.released.support import open_frozen

PAGE = 4096


@pytest.fixture
def evening(cli):
    """40 entries: Aude arrives, then falls 39 times, the entry's number being the damage."""
    cli("new")
    (script := cli.path.with_name("script")).write_text(
        "add Aude --con 10000\n" + "".join(f"hit Aude {n} --type fall\n" for n in range(2, 41))
    )
    cli("run", script)
    return cli


@pytest.fixture
def saved(tmp_path):
    return Cli(tmp_path / "saved.balafre")


def spoil(path, old, new):
    whole = path.read_bytes()
    assert old in whole
    path.write_bytes(whole.replace(old, new))


def spoil_entry(path, number):
    spoil(path, b'{"id":%d,' % number, b'{"id":%d;' % number)


def test_one_flipped_byte_costs_its_entry_and_those_that_follow(evening, saved):
    link, log = evening.json("invite Aude")["path"], evening.json("log")["entries"]
    spoil_entry(evening.path, 37)
    assert "balafre salvage" in evening.refused("log")
    damaged = evening.path.read_bytes()
    said = evening("salvage", saved.path)
    assert "36 entries were salvaged. Entries 37 to 40 are lost." in said
    assert "37  Unreadable." in said
    assert re.search("40  .*Aude takes 40", said)
    assert evening.path.read_bytes() == damaged
    assert saved.json("log")["entries"] == log[:36]
    (aude,) = saved.json("show")["characters"]
    assert aude["max_hp"] - aude["hp"] == sum(range(2, 37))
    assert saved.json("invite Aude")["path"] == link
    assert saved.json("undo")["entry"]["target"] == 36


def test_it_answers_in_json_and_points_to_a_backup_that_goes_further(evening, saved):
    evening("fight")
    evening("turn")
    spoil_entry(evening.path, 40)
    (backup,) = backups.of(evening.path)
    assert evening.json("salvage", saved.path) == {
        "file": str(saved.path),
        "entries": 39,
        "lost": [40, 41, 42],
        "perhaps_more": False,
        "backup": str(backup.path),
    }


@pytest.mark.parametrize(
    "harm",
    [
        lambda whole: whole,
        lambda whole: bytes(100) + whole[100:],
        lambda whole: bytes(PAGE) + whole[PAGE:],
        lambda whole: whole.replace(b'"head":32', b'"head":33'),
        lambda whole: whole.replace(b'origin{"rules"', b'origin{"rulez"'),
    ],
    ids=["none", "header", "first page", "recent snapshot", "first rules"],
)
def test_damage_that_spares_the_entries_loses_nothing(evening, saved, harm):
    truth = evening.json("log"), evening.json("rules")
    evening.path.write_bytes(harm(evening.path.read_bytes()))
    assert "40 entries were salvaged. Nothing is lost." in evening("salvage", saved.path)
    assert (saved.json("log"), saved.json("rules")) == truth


def test_a_truncated_file_keeps_its_beginning_and_admits_that_its_end_is_unknown(evening, saved):
    log, whole = evening.json("log")["entries"], evening.path.read_bytes()
    end = whole.rindex(b'{"id":40,') // PAGE * PAGE
    evening.path.write_bytes(whole[:end])
    first_gone = min(n for n in range(1, 41) if b'{"id":%d,' % n not in whole[:end])
    answer = evening.json("salvage", saved.path)
    assert (answer["entries"], answer["perhaps_more"]) == (first_gone - 1, True)
    assert saved.json("log")["entries"] == log[: first_gone - 1]


def test_entries_are_found_even_if_the_pages_that_lead_to_them_are_lost(evening, saved):
    truth, whole = evening.json("log"), evening.path.read_bytes()
    with closing(sqlite3.connect(evening.path)) as connection:
        (root,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'entries'").fetchone()
    evening.path.write_bytes(whole[: (root - 1) * PAGE] + bytes(PAGE) + whole[root * PAGE :])
    assert evening.json("salvage", saved.path)["entries"] == 40
    assert saved.json("log") == truth


def test_whatever_the_damage_what_is_salvaged_is_a_true_beginning(cli):
    cli("new")
    cli("run", DATA / "ambush-pools.txt")
    with closing(recovery.salvage(cli.path)) as sound, sound.journal.reading() as store:
        truth = list(store.entries())
    whole, dice, kept = cli.path.read_bytes(), Random(0), []
    for start in range(0, len(whole), cases(4999, 2003)):
        cli.path.write_bytes(whole[:start] + dice.randbytes(6) + whole[start + 6 :])
        with closing(recovery.salvage(cli.path)) as salvaged, salvaged.journal.reading() as store:
            assert list(store.entries()) == truth[: salvaged.kept]
            assert salvaged.last == len(truth) or not salvaged.complete
            kept.append(salvaged.kept)
    assert len(set(kept)) > 5


def test_the_link_of_someone_whose_arrival_is_lost_goes_to_no_newcomer(evening, saved):
    evening("add Bastien --con 10")
    link = evening.json("invite Bastien")["path"]
    spoil_entry(evening.path, 41)
    evening("salvage", saved.path)
    saved("add Mordrec --con 10")
    assert saved.json("invite Mordrec")["path"] != link


def test_a_damaged_file_of_format_1_is_salvaged_in_todays(cli, saved):
    open_frozen(cli, "pools")
    shutil.copy(cli.path, sound := cli.path.with_name("sound"))
    *log, last = cli.json("log --file", sound)["entries"]
    spoil_entry(cli.path, last["id"])
    assert f"Entry {last['id']} is lost." in cli("salvage", saved.path)
    assert [each["command"] for each in saved.json("log")["entries"]] == [each["command"] for each in log]
    exports = [cli.path.with_name(name) for name in ("saved.json", "sound.json")]
    saved("export", exports[0])
    cli("export --file", sound, exports[1])
    ours, theirs = (json.loads(each.read_bytes())["entries"] for each in exports)
    assert ours == theirs[:-1]


@pytest.mark.parametrize("content", [b"", b"Aude;12\n" * 5000, Random(0).randbytes(40_000)], ids=len)
def test_there_may_be_nothing_to_salvage(cli, saved, content):
    cli.path.write_bytes(content)
    assert "nothing to salvage" in cli.refused("salvage", saved.path)
    assert not saved.path.exists()


def test_it_overwrites_nothing_and_leaves_a_newer_format_alone(evening, saved):
    assert "will not be overwritten" in evening.refused("salvage", evening.path)
    assert "There is no campaign" in saved.refused("salvage", saved.path.with_name("other"))
    with closing(sqlite3.connect(evening.path)) as connection:
        connection.execute("PRAGMA user_version=99")
    assert "newer version" in evening.refused("salvage", saved.path)


def test_of_several_backups_the_one_that_goes_furthest_is_named(evening, saved):
    evening("fight")
    (longest,) = backups.of(evening.path)
    spoil_entry(evening.path, 30)
    recovery.salvage_in_place(evening.path)
    evening("fight")
    spoil_entry(evening.path, 20)
    assert evening.json("salvage", saved.path)["backup"] == str(longest.path)
