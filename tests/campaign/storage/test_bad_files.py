"""A file that is damaged, foreign or too new is reported and left as it is."""

import os
import sqlite3
from contextlib import closing
from random import Random

import pytest

from tests import DATA, cases

COMMANDS = ("show", "log", "hit Aude 1 --type fire", "undo")


@pytest.fixture
def evening(cli):
    cli("new")
    cli("run", DATA / "ambush-pools.txt")
    return cli


def execute(path, *statements):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        for statement in statements:
            connection.execute(statement)


def all_refuse(cli, says):
    neighbours = set(cli.path.parent.iterdir())
    for line in COMMANDS:
        assert says in cli.refused(line)
    assert "will not be overwritten" in cli.refused("new")
    assert set(cli.path.parent.iterdir()) == neighbours


@pytest.mark.parametrize("content", [b"", b"S", b"Aude;12\n" * 500, Random(0).randbytes(8192)], ids=len)
def test_a_file_that_is_not_a_database(cli, content):
    cli.path.write_bytes(content)
    all_refuse(cli, "is not a Balafre campaign")


@pytest.mark.parametrize("mode", ["DELETE", "WAL"])
def test_someone_elses_database(cli, mode):
    execute(cli.path, f"PRAGMA journal_mode={mode}", "CREATE TABLE entries (id)", "PRAGMA user_version=1")
    all_refuse(cli, "is not a Balafre campaign")


def test_a_campaign_from_a_newer_version(evening):
    execute(evening.path, "PRAGMA user_version=99")
    all_refuse(evening, "comes from a newer version")


@pytest.mark.parametrize("end", [100, 4096, 20_000, -4096, -1])
def test_a_truncated_campaign(evening, end):
    evening.path.write_bytes(evening.path.read_bytes()[:end])
    all_refuse(evening, "is damaged")


def test_a_changed_digit_is_noticed_rather_than_believed(evening):
    evening.path.write_bytes(evening.path.read_bytes().replace(b'"con":14', b'"con":19'))
    all_refuse(evening, "is damaged")


@pytest.mark.parametrize(
    "harm",
    [
        ["DROP TRIGGER entries_stay", "DELETE FROM entries WHERE id = 9"],
        ["DELETE FROM snapshots"],
        ["DROP TABLE entries"],
    ],
    ids=lambda harm: harm[-1],
)
def test_missing_rows_are_noticed(evening, harm):
    execute(evening.path, *harm)
    all_refuse(evening, "is damaged")


def test_damage_anywhere_is_reported_or_harmless(evening):
    whole, dice, truth = evening.path.read_bytes(), Random(0), evening.json("log")
    for start in range(0, len(whole), cases(2003, 701)):
        evening.path.write_bytes(whole[:start] + dice.randbytes(4) + whole[start + 4 :])
        if evening.attempt("log --json").code:
            assert str(evening.path) in evening.refused("turn")
        else:
            assert evening.json("log") == truth


def test_an_old_entry_that_is_missing_is_noticed_too(evening):
    for _ in range(20):
        evening("turn")
    execute(evening.path, "DROP TRIGGER entries_stay", "DELETE FROM entries WHERE id = 2")
    all_refuse(evening, "is damaged")


def test_what_is_not_a_file_at_all(cli):
    assert "Create it with “balafre new”" in cli.refused("show")
    os.mkfifo(cli.path)
    assert "is not a Balafre campaign" in cli.refused("show")
    assert "is a folder" in cli.refused("show --file", cli.path.parent)
    assert "the system refused" in cli.refused("show --file", "x" * 5000)


def test_a_new_campaign_never_inherits_an_unfinished_write(cli):
    cli.path.with_name(f"{cli.path.name}-journal").write_bytes(b"left by a crash")
    assert "-journal already exists" in cli.refused("new")
