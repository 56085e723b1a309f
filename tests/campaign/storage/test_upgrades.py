"""From an older format to today's: backed up first, all or nothing, and the same for an export."""

import sqlite3
from contextlib import closing

import pytest
from msgspec.structs import replace

from balafre.base.refusal import Refusal
from balafre.campaign.journal import Journal
from balafre.campaign.migrations import upgrades
from balafre.campaign.storage import backups, database
from balafre.exchange.archive.campaign_json import export_campaign, read_campaign
from tests.released.support import EDITIONS, RELEASE, open_frozen


def format_of(path):
    with closing(sqlite3.connect(path)) as connection:
        return database.format_of(connection)


def states(path):
    """After each entry, as stored. Format 1 did not keep the names of those who have left."""
    with backups.looking_into(path) as store:
        found = [store.snapshot("origin")]
        for entry in store.entries():
            found.append(found[-1].after(entry))
        assert store.present() == found[-1]
    return [replace(state, departed={}) for state in found]


@pytest.mark.parametrize("edition", EDITIONS)
def test_it_backs_up_once_changes_no_state_and_treats_the_export_alike(cli, edition):
    open_frozen(cli, edition)
    before = states(cli.path)
    for _ in range(2):
        with closing(Journal.open(cli.path)) as journal:
            upgraded = export_campaign(journal)
    (backup,) = backups.of(cli.path)
    assert (backup.reason, format_of(backup.path), format_of(cli.path)) == ("format-1", 1, database.FORMAT)
    assert states(backup.path) == states(cli.path) == before
    with closing(read_campaign((RELEASE / f"{edition}.export.json").read_bytes())) as imported:
        assert export_campaign(imported) == upgraded
    assert b'"retold"' in upgraded
    with closing(read_campaign(upgraded)) as again:
        assert export_campaign(again) == upgraded


def test_the_backup_from_before_it_can_be_read_and_stays_in_its_format(cli):
    open_frozen(cli, "pools")
    shown = cli.json("show")
    (backup,) = backups.of(cli.path)
    assert (cli.json("show --file", backup.path), format_of(backup.path)) == (shown, 1)


@pytest.fixture
def to_format_4(tough, monkeypatch):
    """Two steps that exist only here."""
    steps = {
        2: lambda store: store.connection.execute("CREATE TABLE notes (text)"),
        3: lambda store: store.connection.execute("INSERT INTO notes VALUES ('upgraded')"),
    }
    monkeypatch.setattr(database, "FORMAT", 4)
    monkeypatch.setattr(upgrades, "STEPS", steps)
    return steps


def test_each_step_runs_once_and_in_order(tough, to_format_4):
    assert [tough.json("turn")["turn"] for _ in range(2)] == [2, 3]
    with closing(sqlite3.connect(tough.path)) as connection:
        assert connection.execute("SELECT * FROM notes").fetchall() == [("upgraded",)]


def test_a_step_that_fails_changes_nothing(tough, to_format_4):
    def fail(store):
        raise Refusal("disk-full", path=store.path)

    to_format_4[3] = fail
    for _ in range(2):
        assert "no space left" in tough.refused("show")
    assert len(backups.of(tough.path)) == 1


def test_there_is_no_upgrade_without_a_backup(tough, to_format_4):
    backups.folder_of(tough.path).write_text("in the way")
    assert ".backups" in tough.refused("show")


def test_an_open_campaign_follows_an_older_file_that_takes_its_place(tough):
    with closing(Journal.open(tough.path)) as journal:
        assert journal.state.head == 1
        open_frozen(tough, "wounds")
        assert journal.state.rules.edition == "wounds"
    assert format_of(tough.path) == database.FORMAT
