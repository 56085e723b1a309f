"""The real program, in a terminal, in a pipe, and under a shell's completion."""

import contextlib
import fcntl
import json
import os
import pty
import shlex
import struct
import subprocess
import sys
import sysconfig
import termios
from importlib.util import find_spec
from pathlib import Path

import pytest

from balafre.cli.main import run
from tests import DATA
from tests.capabilities import needs_dev_full, needs_recent_bash
from tests.prepared import prepared

BALAFRE = [sys.executable, "-m", "balafre"]


@pytest.fixture(autouse=True)
def evening(cli, monkeypatch):
    prepared(cli, shlex.join(["run", str(DATA / "ambush-pools.txt")]))
    monkeypatch.setenv("BALAFRE_FILE", str(cli.path))
    monkeypatch.setenv("TERM", "xterm")


def in_terminal(line, columns=100, **variables):
    screen, device = pty.openpty()
    fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    environment = {name: value for name, value in os.environ.items() if name != "COLUMNS"} | variables
    with subprocess.Popen([*BALAFRE, *line.split()], stdout=device, env=environment) as process:
        os.close(device)
        shown = b""
        # Linux ends a terminal's output with an error.
        with contextlib.suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    assert process.returncode == 0
    return shown.decode()


def in_pipe(line, given=b"", **variables):
    words = [*BALAFRE, *line.split()]
    return subprocess.run(words, input=given, capture_output=True, env=os.environ | variables)


@pytest.mark.parametrize("line", ["show", "hit Aude 12 --type fire --dry-run"])
def test_colour_is_for_terminals_that_want_it(line):
    assert "\x1b[" in in_terminal(line)
    assert "\x1b" not in in_terminal(line, NO_COLOR="1") + in_pipe(line).stdout.decode()


def test_json_has_no_colour_even_in_a_terminal():
    assert json.loads(in_terminal("show --json"))["turn"] == 5


@pytest.mark.parametrize("columns", [60, 80])
def test_the_cast_fits_the_terminal(columns):
    shown = in_terminal("show --lang fr", columns, NO_COLOR="1")
    assert max(map(len, shown.splitlines())) <= columns
    assert all(word in shown for word in ("Capitaine", "9,25/29,25", "inconscient"))


def test_a_pipe_gets_utf_8_whatever_the_locale():
    assert "Céleste" in in_pipe("show", PYTHONIOENCODING="ascii").stdout.decode()


def test_a_script_comes_from_standard_input():
    assert json.loads(in_pipe("run - --json", b"turn 2\nshow\n").stdout)["turn"] == 7


def test_a_refusal_is_exit_2_and_a_line_on_standard_error():
    done = in_pipe("check Aude pass --json")
    assert (done.returncode, done.stdout, done.stderr) == (2, b"", b"Refused: Aude has no check waiting.\n")


def test_a_reader_that_leaves_early_causes_no_traceback():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*BALAFRE, "log", "--steps"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert done.stderr == b""


def test_the_default_campaign_is_in_the_data_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("BALAFRE_FILE")
    assert [run(["new"]), run(["add", "A", "--con", "9"])] == [0, 0]
    assert [path.name for path in (tmp_path / "home").iterdir()] == ["campagne.balafre"]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("sta", ["staunch"]),
        ("--lang fr pan", ["panser"]),
        ("hit ce", ["Céleste"]),
        ("coup Aude 3 --at left-f", ["left-forearm", "left-foot", "left-foreleg"]),
        ("--lang fr coup Aude 3 --type tr", ["tranchant"]),
        ("add X --armour ma", ["mail", "mail-gambeson"]),
        ("check Aude p", ["pass"]),
        ("turn --js", ["--json"]),
        ("--file nowhere hit A", []),
    ],
)
def test_the_shell_completes_commands_names_and_terms(capsys, monkeypatch, typed, offered):
    monkeypatch.setenv("_BALAFRE_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"balafre {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    with pytest.raises(SystemExit):
        run([])
    assert capsys.readouterr().out.split() == [f"plain,{word}" for word in offered]


@needs_recent_bash
def test_bash_completes_with_the_script_that_is_printed():
    shell = """eval "$(balafre completion bash)"
        COMP_WORDS=(balafre hit Ba) COMP_CWORD=2; _balafre_completion balafre; echo "${COMPREPLY[@]}" """
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    assert subprocess.check_output(["bash", "-c", shell], env=os.environ | {"PATH": path}) == b"Bastien\n"


@pytest.mark.parametrize(("more", "saved"), [("", True), (" --dry-run", False)])
@needs_dev_full
def test_an_answer_that_cannot_be_written_says_whether_the_blow_was_saved(cli, more, saved):
    entries = len(cli.json("log")["entries"])
    with Path("/dev/full").open("w") as full:
        words = f"hit Céleste 1{more}".split()
        done = subprocess.run([*BALAFRE, *words], stdout=full, stderr=subprocess.PIPE, text=True)
    (said,) = done.stderr.splitlines()
    assert (done.returncode, "It was saved" in said, "No space left" in said) == (1, saved, True)
    assert len(cli.json("log")["entries"]) == entries + saved


def test_a_blow_imports_nothing_that_only_other_commands_need():
    imports = in_pipe("hit Céleste 1", PYTHONPROFILEIMPORTTIME="1").stderr.decode()
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    own = ("lab", "web", "render", "exchange", "library")
    own += ("rules.ruleset.loading", "campaign.history.resolving_again")
    assert all(find_spec(f"balafre.{name}") for name in own)
    assert "balafre.rules.blow" in loaded
    assert not loaded & {"chardet", "jinja2", "numpy", "rich", *(f"balafre.{name}" for name in own)}
