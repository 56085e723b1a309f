"""`make check-launcher`: the launcher of macOS and Linux sets a copy up, then needs no network."""

import os
import tempfile
from pathlib import Path

from distribution.check_wheels import PYTHONS
from distribution.installed import Installed, play_at_the_table, play_by_command_line, wait_for
from distribution.tools import BUILD, conda_forge, copy_of_project, expect, fake_program, passed, run


def upgrade_python(scratch: Path, balafre: Installed) -> None:
    """As a system's upgrade does: the environment now leads to the newest Python, and no other is left."""
    newest = conda_forge(BUILD / "newest-python", f"python={PYTHONS[-1]}") / "bin" / "python3"
    environment = Path(balafre.words[0]).parent / ".venv-play" / "env"
    for link in environment.glob("bin/python*"):
        link.unlink()
        link.symlink_to(newest)
    for version in PYTHONS:
        fake_program(scratch, f"python{version}", "exit 127")
    fake_program(scratch, "python3", f'exec "{newest}" "$@"')
    (scratch / "neuf").mkdir()
    play_by_command_line(Installed(balafre.words, scratch / "neuf", balafre.env))
    expect((environment / "lib" / f"python{PYTHONS[-1]}").exists(), True, "the new environment")
    passed(f"with only Python {PYTHONS[-1]} left, it sets itself up again from wheels")


def check(scratch: Path) -> None:
    folder, opened = copy_of_project(scratch / "Mes jeux de rôle" / "balafre"), scratch / "opened.txt"
    env = os.environ | {
        "PATH": fake_program(scratch, "browser", f'echo "$1" >>"{opened}"'),
        "BROWSER": "browser",
        "BALAFRE_HOME": str(scratch / "données"),
        "BALAFRE_LANG": "fr",
        "BALAFRE_WINDOW": "1",
    }
    launcher = [folder / "Balafre.command"]
    offline = Installed(launcher, scratch, env | {"PIP_NO_INDEX": "1"})
    expect("L’installation a échoué" in offline(status=1), True, "a first start with no network")
    passed("a first start with no network says so")
    Installed(launcher, scratch, env)("--version")
    passed("the next sets everything up")
    play_by_command_line(offline)
    with offline.table() as table:
        wait_for("the browser", lambda: opened.exists() and opened.read_text().split() == [table.link])
        play_at_the_table(offline, table)
        offline()
        wait_for("the browser, again", lambda: opened.read_text().split() == [table.link] * 2)
        passed("a double click opens the table with no network, and a second shows the same")

    for path in folder.glob(".venv-play/env/lib/*/site-packages/*.pth"):
        path.unlink()
    offline("--version")
    passed("it starts without its .pth files, which iCloud hides")

    upgrade_python(scratch, Installed(launcher, scratch, env))
    run(folder / ".venv-play/env/bin/python", "-m", "pip", "uninstall", "--yes", "numba", "llvmlite")
    (scratch / "sans").mkdir()
    bare = Installed(launcher, scratch / "sans", offline.env | {"BALAFRE_HOME": str(scratch / "sans")})
    play_by_command_line(bare, simulator=False)
    with bare.table("serve", "--no-browser", "--port", 0) as table:
        play_at_the_table(bare, table, simulator=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check(Path(scratch))
