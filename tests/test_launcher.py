"""The launcher of macOS and Linux, with stand-ins for Python and the network."""

import os
import shutil
import subprocess

import pytest

from tests import ROOT

# It passes for any Python: it makes an environment by copying itself there, and notes what else it is asked.
PYTHON = """#!/bin/sh
case "$1 $2" in
    "-c "*) exit "${TOO_OLD:-0}" ;;
    "-m venv") mkdir -p "$4/bin" && cp "$0" "$4/bin/python" ;;
    "-m pip") echo pip >>"$LOG"; exit "${OFFLINE:-0}" ;;
    *) shift 3; echo "balafre $*" >>"$LOG"; exit "${STATUS:-0}" ;;
esac
"""
# What stands for uv's installer leaves a uv that makes an environment.
CURL = """#!/bin/sh
echo download >>"$LOG"
cat <<'INSTALLER'
mkdir -p "$UV_UNMANAGED_INSTALL"
echo 'for last; do :; done; python3 -m venv --clear "$last"' >"$UV_UNMANAGED_INSTALL/uv"
chmod +x "$UV_UNMANAGED_INSTALL/uv"
INSTALLER
"""


@pytest.fixture
def launch(tmp_path):
    folder, programs, log = tmp_path / "Mes jeux de rôle", tmp_path / "bin", tmp_path / "log"
    for each in (folder, programs):
        each.mkdir()
    for name in ("Balafre.command", "balafre.sh", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, folder)
    for name in ("python3", "python3.11", "python3.12", "python3.13", "curl"):
        (programs / name).write_text(CURL if name == "curl" else PYTHON)
        (programs / name).chmod(0o755)

    def run(*words, **env):
        log.write_text("")
        env |= {"PATH": f"{programs}:{os.environ['PATH']}", "LOG": str(log), "BALAFRE_LANG": "fr"}
        done = subprocess.run(
            [folder / "Balafre.command", *words],
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        return done.returncode, log.read_text().splitlines(), done.stderr

    run.folder = folder
    return run


def test_it_sets_up_once_and_again_when_the_dependencies_change(launch):
    assert launch()[:2] == (0, ["pip", "balafre "])
    assert launch("hit", "Le Bœuf", STATUS="2") == (2, ["balafre hit Le Bœuf"], "")
    (launch.folder / "constraints.txt").write_text("click==9\n")
    assert launch()[1] == ["pip", "balafre "]


def test_a_failed_set_up_is_explained_and_tried_again(launch):
    status, asked, said = launch(OFFLINE="1")
    assert (status, asked) == (1, ["pip"])
    assert "Vérifiez la connexion" in said
    assert launch()[:2] == (0, ["pip", "balafre "])


def test_with_no_recent_python_it_fetches_one(launch):
    assert launch(TOO_OLD="1")[:2] == (0, ["download", "pip", "balafre "])
    assert launch(TOO_OLD="1")[1] == ["balafre "]
