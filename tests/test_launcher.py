"""The launcher of macOS and Linux, with stand-ins for Python and the network."""

import hashlib
import os
import re
import shutil
import subprocess

import pytest

from tests import ROOT

# It passes for any Python: it makes an environment by copying itself there, and notes what else it is asked.
PYTHON = """#!/bin/sh
case "$1 $2" in
    "-V ") echo "Python ${VERSION:-3.12.1}" ;;
    "-c "*) exit "${TOO_OLD:-0}" ;;
    "-m venv") mkdir -p "$4/bin" && cp "$0" "$4/bin/python" ;;
    "-m pip") echo pip >>"$LOG"; exit "${OFFLINE:-0}" ;;
    *) shift 3; echo "balafre $*" >>"$LOG"; exit "${STATUS:-0}" ;;
esac
"""
CURL = """#!/bin/sh
echo download >>"$LOG"
cp "$LOG.tar.gz" "$3"
"""
UV = """#!/bin/sh
echo "uv $*" >>"$LOG"
for last; do :; done
python3 -m venv --clear "$last"
"""


def program(path, script):
    path.parent.mkdir(exist_ok=True)
    path.write_text(script)
    path.chmod(0o755)


@pytest.fixture
def launch(tmp_path):
    folder, programs, log = tmp_path / "Mes jeux de rôle", tmp_path / "bin", tmp_path / "log"
    folder.mkdir()
    for name in ("Balafre.command", "balafre.sh", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, folder)
    for name in ("python3", *(f"python3.{minor}" for minor in range(11, 16))):
        program(programs / name, PYTHON)
    program(programs / "curl", CURL)
    program(tmp_path / "release" / "uv", UV)
    shutil.make_archive(log, "gztar", tmp_path, "release")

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


def test_it_sets_up_again_when_the_system_replaces_python_but_not_when_it_patches_it(launch):
    launch()
    assert launch(VERSION="3.12.9")[1] == ["balafre "]
    assert launch(VERSION="3.13.0")[1] == ["pip", "balafre "]
    (launch.folder / ".venv-play/env/bin/python").unlink()
    assert launch(VERSION="3.13.0")[1] == ["pip", "balafre "]


def test_with_no_recent_python_it_fetches_one_of_its_own(launch, tmp_path):
    script, digest = launch.folder / "balafre.sh", hashlib.sha256((tmp_path / "log.tar.gz").read_bytes())
    script.write_text(re.sub("[0-9a-f]{64}", digest.hexdigest(), script.read_text()))
    status, (download, uv, *rest), _ = launch(TOO_OLD="1")
    assert (status, download, rest) == (0, "download", ["pip", "balafre "])
    assert {"--managed-python", "--no-cache"} <= set(uv.split())
    assert launch(TOO_OLD="1")[1] == ["balafre "]


def test_a_uv_with_another_hash_is_not_run(launch):
    status, asked, said = launch(TOO_OLD="1")
    assert (status, asked, "n’est pas le bon" in said) == (1, ["download"], True)
