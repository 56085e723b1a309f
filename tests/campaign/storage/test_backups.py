import shutil
import sqlite3
from contextlib import closing

import pytest

from balafre import Campaign
from balafre.campaign.storage import backups, database


def version(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


def saved(cli):
    return sorted(backups.folder_of(cli.path).iterdir())


def back_up(cli, reason="table"):
    with closing(database.connect(cli.path)) as connection:
        return backups.rotate(connection, cli.path, reason)


def test_the_ten_newest_backups_of_each_kind_are_kept(tough):
    other = back_up(tough, "format-1")
    for _ in range(12):
        tough("turn")
        back_up(tough)
    first, *rest = saved(tough)
    assert first == other
    assert [tough.json("show --file", path)["turn"] for path in rest] == list(range(4, 14))


@pytest.mark.parametrize("restore", [shutil.copyfile, shutil.move])
def test_a_backup_is_restored_by_putting_it_in_the_campaigns_place(tough, restore):
    backup = back_up(tough)
    with Campaign.open(tough.path) as still_open:
        still_open.turn(5)
        restore(backup, tough.path)
        assert tough.json("turn")["turn"] == 2
        assert still_open.turn().entry["id"] == 3
    assert tough.json("show")["turn"] == 3


def test_a_plain_copy_of_an_open_campaign_holds_every_entry(tough, tmp_path):
    with Campaign.open(tough.path) as campaign:
        campaign.turn(5)
        assert tough.json("show --file", shutil.copy(tough.path, tmp_path / "copy"))["turn"] == 6


@pytest.fixture
def migration(tough, monkeypatch):
    """The steps to a format 3 that exists only here."""
    steps = {1: ("CREATE TABLE notes (text)",), 2: ("INSERT INTO notes VALUES ('migrated')",)}
    monkeypatch.setattr(database, "FORMAT", 3)
    monkeypatch.setattr(database, "MIGRATIONS", steps)
    return steps


def test_an_older_campaign_is_backed_up_then_migrated_once(tough, migration):
    assert [tough.json("turn")["turn"] for _ in range(2)] == [2, 3]
    (backup,) = saved(tough)
    assert (backup.name.endswith("_format-1.balafre"), version(backup), version(tough.path)) == (True, 1, 3)
    with closing(sqlite3.connect(tough.path)) as connection:
        assert connection.execute("SELECT * FROM notes").fetchall() == [("migrated",)]


def test_a_migration_that_fails_changes_nothing(tough, migration):
    migration[2] = ("INSERT INTO nowhere VALUES (1)",)
    assert "was not changed" in tough.refused("show")


def test_there_is_no_migration_without_a_backup(tough, migration):
    backups.folder_of(tough.path).write_text("in the way")
    assert ".backups" in tough.refused("show")
