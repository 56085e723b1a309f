"""A write that was cut short is undone on its own file, and never on another that has taken its name."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from balafre.campaign.commands import Turn
from balafre.campaign.journal import Journal
from balafre.campaign.storage import backups, database
from tests.campaign.storage.mishaps import backed_up, cut_a_write_short, seeds_in


def play(path, seeds):
    with closing(Journal.open(path)) as journal:
        for seed in seeds:
            journal.play(Turn(), seed)


@pytest.fixture
def longer(cli, tmp_path):
    """The campaign has 11 entries, and this copy of it 51."""
    cli("new")
    play(cli.path, range(1, 12))
    play(copy := shutil.copy(cli.path, tmp_path / "longer"), range(12, 52))
    return copy


def test_its_own_is_undone_without_a_word(cli, longer):
    cut_a_write_short(cli.path)
    done = cli.attempt("log")
    assert (done.code, done.err, seeds_in(cli.path), backed_up(cli.path)) == (0, "", [*range(1, 12)], [])


@pytest.mark.parametrize("put", [shutil.move, shutil.copyfile])
@pytest.mark.parametrize("is_open", [False, True], ids=["closed", "open"])
def test_another_file_is_spared_and_both_are_copied_aside(cli, longer, put, is_open):
    with closing(Journal.open(cli.path)) as already:
        cut_a_write_short(cli.path)
        undoing = database.leftover_of(cli.path).read_bytes()
        put(longer, cli.path)
        if is_open:
            assert already.state.head == 51
        done = cli.attempt("log")
    (aside,) = backups.of(cli.path)
    assert (done.code, seeds_in(cli.path), seeds_in(aside.path)) == (0, [*range(1, 52)], [*range(1, 52)])
    assert backups.journal_beside(aside.path).read_bytes() == undoing
    assert is_open or f"A copy is kept at {aside.path}" in done.err


def test_one_that_cannot_be_told_from_another_files_is_undone_and_offered(cli, longer):
    """All its pages were written: a copy with one more commit would look the same."""
    leftover = database.leftover_of(cli.path)
    with closing(sqlite3.connect(longer)) as source, closing(sqlite3.connect(cli.path)) as writer:
        # The journal is then whole from the start, and stays after the commit, but for its header.
        writer.executescript("PRAGMA synchronous=OFF; PRAGMA journal_mode=PERSIST")
        row = source.execute("SELECT * FROM entries WHERE id = 12").fetchone()
        writer.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", row)
        header = leftover.read_bytes()[:28]
        writer.commit()
    leftover.write_bytes(header + leftover.read_bytes()[28:])
    done = cli.attempt("log")
    (aside,) = backups.of(cli.path)
    assert (seeds_in(cli.path), seeds_in(aside.path)) == ([*range(1, 12)], [*range(1, 13)])
    assert (aside.reason, str(aside.path) in done.err) == (backups.INTERRUPTED, True)
