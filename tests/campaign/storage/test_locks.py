"""Waiting for another program, and working while it waits."""

import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from threading import get_ident
from types import SimpleNamespace

import pytest

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Amend, Answer, Hit
from balafre.campaign.history.checks import ticket
from balafre.campaign.journal import Expect, Journal
from balafre.campaign.storage import campaign_file, database

FALL = Hit(("A",), 1, "fall")


@pytest.fixture
def journal(tough):
    with closing(Journal.open(tough.path)) as opened:
        yield opened


@contextmanager
def locked(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


def test_six_writers_wait_together_and_reading_goes_on_meanwhile(journal, monkeypatch):
    monkeypatch.setattr(database, "LOCK_SECONDS", 60)
    with ThreadPoolExecutor(6) as pool:
        with locked(journal.path):
            waiting = [pool.submit(journal.play, FALL) for _ in range(6)]
            assert {journal.state.head for _ in range(200)} == {1}
            assert not any(each.done() for each in waiting)
        assert sorted(each.result().entry.id for each in waiting) == [2, 3, 4, 5, 6, 7]


def test_their_waits_do_not_add_up(journal, monkeypatch):
    """The clock moves once, by one wait."""
    now, waiters = [0.0], set()
    monkeypatch.setattr(
        campaign_file, "time", SimpleNamespace(monotonic=lambda: waiters.add(get_ident()) or now[0])
    )
    with ThreadPoolExecutor(6) as pool, locked(journal.path):
        waiting = [pool.submit(journal.play, FALL) for _ in range(6)]
        while len(waiters) < 6:
            time.sleep(0.001)
        now[0] = database.LOCK_SECONDS + 1
        assert [each.exception(timeout=30).code for each in waiting] == ["file-locked"] * 6


def test_a_write_that_is_told_to_stop_waiting_is_refused_and_never_saved(journal, tough, monkeypatch):
    monkeypatch.setattr(database, "LOCK_SECONDS", 600)
    with ThreadPoolExecutor(1) as pool, locked(journal.path):
        waiting = pool.submit(journal.play, FALL)
        journal.stop_waiting()
        assert waiting.exception(timeout=30).code == "file-locked"
    assert len(tough.json("log")["entries"]) == 1


def test_a_long_script_keeps_no_reader_out(journal, monkeypatch):
    """SQLite would lock them out as soon as what is unsaved outgrows its cache."""
    monkeypatch.setattr(database, "LOCK_SECONDS", 0.01)
    with closing(Journal.open(journal.path)) as reader, journal.writing() as store:
        store.connection.execute("PRAGMA cache_size=2")
        for _ in range(100):
            journal.play(FALL)
        assert reader.state.head == 1


def test_a_commit_is_made_to_outlive_a_power_cut(journal):
    with journal.reading() as store:
        settings = [
            store.connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("synchronous", "fullfsync")
        ]
    extra, on = 3, 1
    assert settings == [extra, on]


def test_others_play_while_a_correction_is_worked_out_and_it_takes_them_in(journal, tough, monkeypatch):
    def meanwhile(done, _total):
        if done == 1:
            tough("hit A 100 --type fall")

    monkeypatch.setattr(database, "LOCK_SECONDS", 0.01)
    journal.play(Hit(("A",), 10, "fall"))
    journal.play(FALL)
    played = journal.play(Amend(2, damage=3), progress=meanwhile)
    assert (played.entry.id, [each.lost for each in played.after.cast.values()]) == (5, [3 + 1 + 100])
    with pytest.raises(Refusal, match="stale-entry"):
        journal.play(Amend(2, damage=4), expect=Expect(last_entry=5), progress=meanwhile)


def test_a_late_die_does_not_answer_the_next_check(cli):
    cli("new")
    cli("add Aude --con 12")
    cli("ask Aude Escalade --skill 50")
    with closing(Journal.open(cli.path)) as journal:

        def shown():
            with journal.reading() as store:
                return Expect(checks=1, check=str(ticket(store, journal.state, *journal.state.cast)))

        late = shown()
        cli("check Aude pass")
        cli("ask Aude Escalade --skill 50")
        with pytest.raises(Refusal, match="stale-check"):
            journal.play(Answer("Aude", 12), expect=late)
        assert journal.play(Answer("Aude", 12), expect=shown()).entry.id == 5


def test_a_copy_of_the_same_length_is_followed_and_none_of_it_is_erased(journal, tough, tmp_path):
    shutil.copy(tough.path, other := tmp_path / "other")
    tough("hit A 7 --type fall --file", other)
    journal.play(FALL)
    assert len(other.read_bytes()) == len(tough.path.read_bytes())
    shutil.copyfile(other, tough.path)
    assert [each.lost for each in journal.play(FALL).after.cast.values()] == [8]
    assert [each["command"].get("damage") for each in tough.json("log")["entries"]] == [None, "7", "1"]


@pytest.mark.parametrize("copied", [0, 50, 4096, 12_000])
def test_a_blow_in_the_middle_of_a_copy_is_refused_and_the_next_one_lands(journal, tough, copied):
    whole = tough.path.read_bytes()
    with tough.path.open("wb", buffering=0) as copy:
        copy.write(whole[:copied])
        with pytest.raises(Refusal) as refused:
            journal.play(FALL)
        assert refused.value.code in database.DAMAGE
        copy.write(whole[copied:])
    assert tough.path.read_bytes() == whole
    assert journal.play(FALL).entry.id == 2
