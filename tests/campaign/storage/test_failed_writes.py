"""A write that fails says so, and leaves both the file and what is shown as they were."""

import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from fractions import Fraction
from functools import partial
from pathlib import Path

import pytest
from msgspec.structs import replace

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Add, Hit
from balafre.campaign.journal import Journal
from balafre.campaign.resolve import resolve
from balafre.campaign.state import Change
from balafre.campaign.storage import database
from tests.released.support import open_frozen

# A dry run first loads all that the command needs, which the process may be unable to read afterwards.
HINDERED = """
import contextlib, io, os, resource, sys
from balafre.cli.main import run
from balafre.text.language import catalogue
with contextlib.redirect_stdout(io.StringIO()):
    run(["--file", sys.argv[1], "hit", "A", "1", "--dry-run"]), catalogue("error")
{hindrance}
sys.exit(run(["--file", *sys.argv[1:]]))
"""
READER = """
import contextlib, io, os, sys
from balafre.cli.main import run
from balafre.text.language import catalogue
with contextlib.redirect_stdout(io.StringIO()):
    run(["--file", sys.argv[1], *sys.argv[3:]]), catalogue("error"), catalogue("cli")
{hindrance}
sys.exit(run(["--file", *sys.argv[2:]]))
"""
# Root can write to anything, so it becomes a user who cannot.
UNPRIVILEGED = "os.geteuid() or os.setuid(65534)"


def refused_under(hindrance, path, *words):
    before, code = path.read_bytes(), HINDERED.format(hindrance=hindrance)
    done = subprocess.run([sys.executable, "-B", "-c", code, path, *words], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    with closing(Journal.open(path)) as journal:
        assert journal.state.head == 1
    assert path.read_bytes() == before
    return done.stderr


@pytest.mark.parametrize("room", [0, 5_000, 1], ids=["no journal", "half a journal", "no growth"])
def test_no_space_left(tough, room):
    limit = tough.path.stat().st_size if room == 1 else room
    hindrance = f"resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))"
    said = refused_under(hindrance, tough.path, "add", "B", "--con", "9", "--count", "200")
    assert "the disk is full" in said
    assert "nothing was saved" in said


@pytest.mark.parametrize(
    ("file_mode", "folder_mode"), [(0o444, 0o777), (0o666, 0o555)], ids=["file", "folder"]
)
def test_read_only(tough, file_mode, folder_mode):
    # Other users cannot enter pytest's own temporary folders.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "campaign.balafre"
        path.write_bytes(tough.path.read_bytes())
        path.chmod(file_mode)
        path.parent.chmod(folder_mode)
        said = refused_under(UNPRIVILEGED, path, "hit", "A", "1")
        assert list(path.parent.iterdir()) == [path]
    assert "read-only" in said or "Check the permissions" in said


@pytest.mark.parametrize("words", [["log", "--json"], ["turn"]], ids=lambda words: words[0])
def test_a_read_only_file_of_format_1_is_read_as_it_is(cli, words):
    open_frozen(cli, "pools")
    original = cli.path.read_bytes()
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "campaign.balafre").write_bytes(original)
        path.chmod(0o444)
        path.parent.chmod(0o777)
        code = READER.format(hindrance=UNPRIVILEGED)
        done = subprocess.run(
            [sys.executable, "-B", "-c", code, cli.path, path, *words], capture_output=True, text=True
        )
        assert (path.read_bytes(), list(path.parent.iterdir())) == (original, [path])
    if words == ["turn"]:
        assert (done.returncode, "is read-only: nothing was saved" in done.stderr) == (2, True)
    else:
        assert (done.stderr, done.stdout) == ("", cli(*words))


@pytest.mark.parametrize(
    "lock", ["IMMEDIATE", "EXCLUSIVE", "DEFERRED"], ids=["writer", "committer", "reader"]
)
def test_a_lock_held_too_long(tough, lock):
    before, hindrance = (
        tough.path.read_bytes(),
        "from balafre.campaign.storage import database; database.LOCK_SECONDS = 0.05",
    )
    code = f"import sys; from balafre.cli.main import main; {hindrance}; main()"
    with closing(sqlite3.connect(tough.path, isolation_level=None)) as other:
        other.execute(f"BEGIN {lock}")
        other.execute("SELECT * FROM entries").fetchall()
        words = [sys.executable, "-c", code, "--file", tough.path, "hit", "A", "1"]
        done = subprocess.run(words, capture_output=True, text=True)
    assert (done.returncode, done.stdout, tough.path.read_bytes()) == (2, "", before)
    assert "locked by another program: nothing was saved" in done.stderr
    assert tough.json("hit A 1")["entry"]["id"] == 2


def test_an_open_campaign_forgets_an_entry_whose_commit_failed(tough, monkeypatch):
    monkeypatch.setattr(database, "LOCK_SECONDS", 0.01)
    with closing(Journal.open(tough.path)) as journal:
        saved = journal.state
        with closing(sqlite3.connect(tough.path, isolation_level=None)) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT * FROM entries").fetchall()
            with pytest.raises(Refusal, match="file-locked"):
                journal.play(Hit(("A",), 5, "fall"))
        tough("hit A 7 --type fall")
        assert journal.state_at(1) == saved
        assert [each.lost for each in journal.state.cast.values()] == [7]


def test_what_could_not_be_read_back_is_not_written(tough, monkeypatch):
    """The rules refuse so fine a number first. Here a faulty one lets it by."""

    def faulty(store, state, *rest):
        cast = {key: replace(each, lost=Fraction(1, 10**250)) for key, each in state.cast.items()}
        return replace(resolve(store, state, *rest), after=Change(cast))

    monkeypatch.setattr("balafre.campaign.journal.resolve", faulty)
    for line in ("hit A 1 --type fall", "hit A 1 --type fall --dry-run"):
        assert "could not be read back" in tough.refused(line)


def test_an_open_campaign_carries_on_once_there_is_space_again(tough):
    with closing(Journal.open(tough.path)) as journal:
        saved, crowd = journal.state, Add(name="B", con=9, count=200)
        with journal.reading() as store:
            store.connection.execute("PRAGMA max_page_count=1")
        with pytest.raises(Refusal, match="disk-full"):
            journal.play(crowd)
        assert journal.state == saved
        store.connection.execute("PRAGMA max_page_count=10000")
        assert journal.play(crowd).entry.id == 2


def test_a_write_that_is_saved_is_not_refused_because_the_last_sync_failed(tough, monkeypatch):
    class FailingDisk(sqlite3.Connection):
        """As SQLite reports it, once it has deleted the journal and cannot sync the folder."""

        def execute(self, statement, *values):
            done = super().execute(statement, *values)
            if statement == "COMMIT" and self.total_changes > getattr(self, "saved", 0):
                self.saved, error = self.total_changes, sqlite3.OperationalError("disk I/O error")
                error.sqlite_errorcode = sqlite3.SQLITE_IOERR_DIR_FSYNC
                raise error
            return done

    with monkeypatch.context() as patched:
        patched.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=FailingDisk))
        done = tough.attempt("hit A 7 --type fall")
    assert (done.code, "that was saved, but the disk" in done.err) == (0, True)
    assert len(tough.json("log")["entries"]) == 2
