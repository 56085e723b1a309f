"""`make check-install`: the wheel and the git URL, each in a new environment with the newest dependencies."""

import os
import sys
import tempfile
from pathlib import Path

from distribution.installed import Installed, play_at_the_table, play_by_command_line
from distribution.tools import ROOT, passed, run, uv


def check(folder: Path, source: object) -> None:
    run(sys.executable, "-m", "venv", folder)
    run(folder / "bin" / "python", "-m", "pip", "install", source)
    env = os.environ | {"BALAFRE_HOME": str(folder / "données"), "BALAFRE_LANG": "fr"}
    balafre = Installed([folder / "bin" / "balafre"], folder, env)
    play_by_command_line(balafre)
    with balafre.table("serve", "--no-browser", "--port", 0) as table:
        play_at_the_table(balafre, table)
    passed(f"installed from the {folder.name}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        uv("build", "--out-dir", scratch := Path(name), ROOT)
        check(scratch / "wheel", next(scratch.glob("*.whl")))
        commit = run("git", "rev-parse", "HEAD", cwd=ROOT).strip()
        check(scratch / "git-url", f"git+{ROOT.as_uri()}@{commit}")
