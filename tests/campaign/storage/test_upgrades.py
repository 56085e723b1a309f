"""From an older format to today's: backed up first, all or nothing, and the same for an export."""

import json
import sqlite3
from contextlib import closing

import pytest

from balafre.base.refusal import Refusal
from balafre.campaign.history.standing_entries import StandingEntries
from balafre.campaign.journal import Journal
from balafre.campaign.migrations import upgrades
from balafre.campaign.migrations.raw import Step
from balafre.campaign.storage import backups, database, schema
from balafre.exchange.archive.campaign_json import export_campaign, read_campaign
from tests.released.support import FORMAT_2, RELEASE, open_frozen


def format_of(path):
    with closing(sqlite3.connect(path)) as connection:
        return database.format_of(connection)


def outcomes(path):
    """Each character's losses and injuries after each entry, as stored."""
    with backups.looking_into(path) as store:
        casts = [
            json.loads(store.body(number + 1)).get("after", {}).get("cast", {})
            for number in range(store.head())
        ]
    return [{key: each and each | {"sheet": None} for key, each in cast.items()} for cast in casts]


@pytest.mark.parametrize(("record", "older"), [(RELEASE, 1), (FORMAT_2, 2)], ids=["1", "2"])
def test_it_backs_up_once_changes_no_outcome_and_treats_the_export_alike(cli, record, older):
    open_frozen(cli, "wounds", record)
    before = outcomes(cli.path)
    for _ in range(2):
        with closing(Journal.open(cli.path)) as journal:
            upgraded = export_campaign(journal)
    (backup,) = (each for each in backups.of(cli.path) if each.reason == f"format-{older}")
    assert (format_of(backup.path), format_of(cli.path)) == (older, schema.FORMAT)
    assert outcomes(backup.path) == outcomes(cli.path) == before
    with closing(read_campaign((record / "wounds.export.json").read_bytes())) as imported:
        assert export_campaign(imported) == upgraded
    assert b'"retold"' in upgraded


@pytest.mark.parametrize(
    ("record", "name"), [(RELEASE, "pools"), (RELEASE, "corrected"), (FORMAT_2, "mid-turn")]
)
def test_its_corrected_past_leads_to_its_table(cli, record, name):
    open_frozen(cli, name, record)
    with closing(Journal.open(cli.path)) as journal:
        past = StandingEntries(journal.reading, journal.state, 1)
        state = past.start
        for _, told in past.forward():
            was, state = state, state.changed(told.entry.after)
            assert told.entry.before == state.change_to(was)
        assert state == journal.state


def test_the_last_step_is_harmless_twice(cli):
    """A salvage may have to guess the format."""
    open_frozen(cli, "mid-turn", FORMAT_2)
    with closing(Journal.open(cli.path)) as journal, journal.reading() as store:
        bodies = map(store.body, range(1, store.head() + 1))
        assert list(upgrades.entries_of_today(bodies, 2)) == list(store.entries())


def test_the_backup_from_before_it_can_be_read_and_stays_in_its_format(cli):
    open_frozen(cli, "pools")
    shown = cli.json("show")
    (backup,) = backups.of(cli.path)
    assert (cli.json("show --file", backup.path), format_of(backup.path)) == (shown, 1)


@pytest.fixture
def to_format_5(tough, monkeypatch):
    """Two steps that exist only here. The first stores what today's structs could not read."""

    def renaming(old, new):
        def entries(journal):
            for entry in journal:
                for each in entry["after"]["cast"].values():
                    each["sheet"][new] = each["sheet"].pop(old) + "!"
                yield entry

        return Step(lambda rules: rules, entries)

    steps = [renaming("name", "nom"), renaming("nom", "name")]
    monkeypatch.setattr(schema, "FORMAT", 5)
    monkeypatch.setattr(upgrades, "steps_from", lambda found: steps[found - 3 :])
    return steps


def test_each_step_runs_once_and_in_order_on_raw_json(tough, to_format_5):
    assert [tough.json("show")["characters"][0]["name"] for _ in range(2)] == ["A!!"] * 2


def test_a_step_that_fails_changes_nothing(tough, to_format_5):
    def fail(entries):
        yield from entries
        raise Refusal("disk-full", path=tough.path)

    to_format_5.append(Step(lambda rules: rules, fail))
    for _ in range(2):
        assert "no space left" in tough.refused("show")
    assert len(backups.of(tough.path)) == 1


def test_there_is_no_upgrade_without_a_backup(tough, to_format_5):
    backups.folder_of(tough.path).write_text("in the way")
    assert ".backups" in tough.refused("show")


def test_an_open_campaign_follows_an_older_file_that_takes_its_place(tough):
    with closing(Journal.open(tough.path)) as journal:
        assert journal.state.head == 1
        open_frozen(tough, "wounds")
        assert journal.state.rules.edition == "wounds"
    assert format_of(tough.path) == schema.FORMAT
