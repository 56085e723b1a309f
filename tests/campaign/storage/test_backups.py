"""When a backup is made, and which ones stay."""

import shutil
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from balafre import Campaign
from balafre.campaign.journal import Journal
from balafre.campaign.storage import backups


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
    """Moves the clock that dates entries."""
    now, gmtime = [time.time()], time.gmtime
    monkeypatch.setattr(time, "time", lambda: now[0])
    monkeypatch.setattr(time, "gmtime", lambda seconds=None: gmtime(now[0] if seconds is None else seconds))
    return lambda minutes: now.__setitem__(0, now[0] + 60 * minutes)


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


def test_the_recent_ones_stay_with_the_last_of_each_evening_and_the_gms_own_files(tough):
    def plant(made, reason="play"):
        (path := folder / f"{made.astimezone(UTC):%Y-%m-%d_%H%M%S_%f}_{reason}.balafre").touch()
        return path

    (folder := backups.folder_of(tough.path)).mkdir()
    (own := folder / "before the dragon.balafre").touch()
    friday = datetime(2026, 3, 13, 20)
    upgrade, replaced = plant(friday - timedelta(minutes=9), "format-1"), plant(friday, "replaced")
    # Each evening has one every half hour, from 20:00 to 01:30.
    evenings = [
        [plant(friday + timedelta(weeks=week, minutes=30 * n)) for n in range(12)] for week in range(3)
    ]
    newest = back_up(tough)
    kept = {own, upgrade, replaced, evenings[0][-1], evenings[1][-1], *evenings[2][-9:], newest}
    assert set(folder.iterdir()) == kept


def test_a_clock_that_is_set_back_does_not_cost_the_newest(tough):
    (folder := backups.folder_of(tough.path)).mkdir()
    for minute in range(12):
        (folder / f"2999-01-01_12{minute:02}00_000000_play.balafre").touch()
    assert tough.json("show --file", back_up(tough))["characters"][0]["name"] == "A"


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
