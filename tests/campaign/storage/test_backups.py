"""When a backup is made, and which ones stay."""

import shutil
from contextlib import closing
from datetime import date, datetime, timedelta

import pytest

from balafre import Campaign
from balafre.campaign.commands import Turn
from balafre.campaign.journal import Journal
from balafre.campaign.storage import backups
from tests import cases
from tests.campaign.storage.mishaps import Clock
from tests.conftest import Cli


def back_up(cli, reason="close"):
    with closing(Journal.open(cli.path)) as journal:
        journal.back_up(reason)
    return backups.of(cli.path)[0].path


def held(cli):
    """Why each was made, and its last entry, oldest first."""
    found = []
    for backup in reversed(backups.of(cli.path)):
        with backups.looking_into(backup.path) as copy:
            found.append((backup.reason, copy.head()))
    return found


@pytest.fixture
def wait(monkeypatch):
    """Moves the clock, from a Friday at 20:00."""
    return Clock(monkeypatch, datetime(2026, 3, 13, 20).timestamp()).move


def test_a_backup_is_made_after_ten_minutes_of_play_and_not_for_looking(wait, tough):
    wait(9)
    tough("turn")
    assert held(tough) == []
    wait(2)
    tough("show")
    assert held(tough) == []
    tough("turn")
    assert held(tough) == [("play", 3)]
    # A week without play is no play.
    wait(7 * 24 * 60)
    tough("turn")
    assert held(tough) == [("play", 3)]
    wait(10)
    tough("turn")
    assert held(tough) == [("play", 3), ("play", 5)]


def test_a_backup_is_made_when_a_fight_ends(tough):
    for line in (
        "add Loup --con 9 --encounter Meute",
        "add Ours --con 9 --encounter Grotte",
        "encounter start Meute",
        "encounter start Grotte --join",
        "turn",
        "encounter end",
        "turn",
        "fight",
    ):
        tough(line)
    assert held(tough) == [("fight", 4), ("fight", 7), ("fight", 9)]


def test_nothing_is_copied_that_a_backup_holds_already(tough):
    for _ in range(3):
        back_up(tough)
    assert held(tough) == [("close", 1)]
    tough("invite A")
    back_up(tough)
    assert held(tough) == [("close", 1)] * 2


def test_a_damaged_backup_does_not_stand_for_the_campaign(tough):
    first = back_up(tough)
    first.write_bytes(first.read_bytes().replace(b'"con":100000', b'"con":100001'))
    assert back_up(tough) != first


def test_another_history_of_the_same_length_is_backed_up(tough, tmp_path):
    shutil.copy(tough.path, other := tmp_path / "other")
    tough("turn")
    back_up(tough)
    tough("turn 5 --file", other)
    shutil.copy(other, tough.path)
    assert tough.json("show --file", back_up(tough))["turn"] == 6


def test_a_backup_that_fails_is_a_warning_and_the_entry_stands(tough):
    backups.folder_of(tough.path).write_text("in the way")
    result = tough.attempt("fight")
    assert (result.code, "The automatic backup failed" in result.err) == (0, True)
    assert len(tough.json("log")["entries"]) == 2


def play_evenings(cli, wait, evenings, backups_each=3, minutes=30):
    """A week apart. Returns the last backup of each."""
    last = []
    with closing(Journal.open(cli.path)) as journal:
        for _ in range(evenings):
            for _ in range(backups_each):
                journal.play(Turn())
                journal.back_up("play")
                wait(minutes)
            last.append(backups.of(cli.path)[0].path)
            wait(-minutes * backups_each, days=7)
    return last


def test_the_recent_ones_stay_with_the_last_of_each_evening_and_the_gms_own_files(wait, tough):
    upgrade = back_up(tough, "format-1")
    (own := upgrade.with_name("before the dragon.balafre")).touch()
    # From 20:00 to 01:30.
    first, second, _ = play_evenings(tough, wait, 3, backups_each=12)
    assert [head for _, head in held(tough)] == [1, 13, 25, *range(28, 38)]
    assert {own, upgrade, first, second} < set(upgrade.parent.iterdir())


def test_weekly_evenings_leave_one_backup_for_each_and_the_ten_newest(wait, tough):
    last = play_evenings(tough, wait, weeks := cases(13, 52))
    kept = {each.path for each in backups.of(tough.path)}
    # The ten newest are those of the last three evenings, and the last of the one before.
    assert (len(kept), kept >= set(last)) == (weeks - 4 + 10, True)
    assert set(backups.folder_of(tough.path).iterdir()) == kept


def test_an_old_backup_stays_while_it_alone_holds_some_entry(wait, tough, tmp_path):
    shutil.copy(tough.path, start := tmp_path / "start")
    for turns in (2, 3, 4):
        tough("turn", turns)
        abandoned = back_up(tough)
    shutil.copy(start, tough.path)
    play_evenings(tough, wait, 1, backups_each=12, minutes=1)
    assert [each.path for each in backups.of(tough.path)[backups.RECENT :]] == [abandoned]


def test_a_damaged_backup_stands_for_no_other(wait, tough, tmp_path):
    shutil.copy(tough.path, start := tmp_path / "start")
    tough("turn 2")
    shorter = back_up(tough)
    tough("turn 3")
    longer = back_up(tough)
    longer.write_bytes(longer.read_bytes().replace(b'{"id":1,', b'{"id":1;'))
    shutil.copy(start, tough.path)
    play_evenings(tough, wait, 1, backups_each=12, minutes=1)
    assert (shorter.exists(), longer.exists()) == (True, True)


def test_one_backup_under_a_clock_a_year_ahead_costs_no_evening(wait, tough):
    wait(days=365)
    ahead = back_up(tough)
    wait(days=-365)
    last = play_evenings(tough, wait, 8, backups_each=4)
    kept = {each.path: each.made.date() for each in backups.of(tough.path)}
    assert [kept[path] for path in last] == [date(2026, 3, 13) + timedelta(weeks=n) for n in range(8)]
    assert list(kept)[-1] == ahead


def test_an_entry_under_a_clock_a_year_ahead_stops_no_backup(wait, cli):
    wait(days=365)
    cli("new")
    cli("turn")
    wait(days=-365)
    cli("turn")
    assert held(cli) == [("play", 2)]


def test_a_clock_that_is_set_back_does_not_cost_the_newest(tough):
    (folder := backups.folder_of(tough.path)).mkdir()
    for minute in range(12):
        (folder / f"2999-01-01_12{minute:02}00_000000_play.balafre").touch()
    assert tough.json("show --file", back_up(tough))["characters"][0]["name"] == "A"


@pytest.mark.parametrize("line", ["hit A 1 --type fall", "undo", "invite A"])
def test_a_backup_is_read_but_never_played_on(tough, tmp_path, line):
    backup = back_up(tough)
    (link := tmp_path / "link").symlink_to(backup)
    for path in (backup, link):
        assert "balafre backup NEW_FILE" in Cli(path).refused(line)
    Cli(backup)("backup", tmp_path / "copy")
    Cli(tmp_path / "copy")(line)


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


def test_a_revoked_link_does_not_come_back_with_an_older_copy(tough):
    revoked = tough.json("invite A")["path"]
    backup = back_up(tough)
    tough("invite A --revoke")
    shutil.copyfile(backup, tough.path)
    assert tough.json("invite A")["path"] != revoked
