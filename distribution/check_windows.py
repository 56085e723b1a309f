"""`make check-windows`: the zip, unpacked and played under Wine. Wine is not Windows.

On Windows itself, `python -m distribution.check_windows` does the same with no Wine, less the checks that
would change the registry or open a browser.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from zipfile import ZipFile

from distribution.installed import Installed, play_at_the_table, play_by_command_line, wait_for
from distribution.tools import debian, expect, fake_program, passed, run
from distribution.windows_zip import ZIP

# Without the last two, `platform` and NumPy abort under Wine 8.
_OVERRIDES = "mscoree=;mshtml=;winemenubuilder.exe=;wbemprox=;ucrtbase=n,b"
_HOLDING_IT_OPEN = (
    "import subprocess, sys; held = open('fiches.csv'); "
    "sys.exit(subprocess.call([sys.executable, '-m', 'balafre', 'export', 'fiches.csv', '--force']))"
)


def unpacked(folder: Path) -> Path:
    with ZipFile(ZIP) as archive:
        archive.extractall(folder := folder / "Mes jeux de rôle (été)")
    for needed in ("LISEZMOI.txt", "licences/INDEX.txt", "licences/python", "licences/numba"):
        expect((folder / "Balafre" / needed).exists(), True, needed)
    return folder / "Balafre"


def file_faults(balafre: Installed, python: Installed) -> None:
    balafre("export", "fiches.csv")
    expect("Excel" in python("-c", _HOLDING_IT_OPEN, status=2), True, "export over an open file")
    expect("Windows" in balafre("new", "--file", "Nul.balafre", status=2), True, "a campaign named Nul")
    passed("a file open elsewhere and a reserved name are explained")


def under_wine(scratch: Path) -> None:
    debian(wine="wine wine64")
    opened = scratch / "opened.txt"
    env = {
        key: value
        for key, value in os.environ.items()
        if not key.startswith(("BALAFRE", "PYTHON", "LC_", "LANG"))
    }
    env |= {
        "WINEPREFIX": str(scratch / "wine"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": _OVERRIDES,
        "LANG": "C.UTF-8",
        "BALAFRE_LANG": "fr",
        "PATH": fake_program(scratch, "xdg-open", f'echo "$1" >>"{opened}"'),
    }
    (scratch / "wine").mkdir()
    try:
        # What these leave running would hold a pipe open.
        for words in (["wineserver", "--persistent"], ["wineboot", "--init"]):
            subprocess.run(words, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        # Some editors leave the registry so, and a browser then runs no script.
        run("wine", "reg", "add", r"HKCR\.js", "/v", "Content Type", "/d", "text/plain", "/f", env=env)
        folder = unpacked(scratch / "wine" / "drive_c")
        _play_under_wine(Installed(["wine", "cmd", "/c", "Balafre.bat"], folder, env), opened)
    finally:
        subprocess.run(["wineserver", "--kill"], env=env, check=False)


def _play_under_wine(balafre: Installed, opened: Path) -> None:
    def links() -> list[str]:
        return opened.read_text().split() if opened.exists() else []

    folder, env = balafre.folder, balafre.env
    play_by_command_line(balafre)
    with balafre.table() as table:
        wait_for("the browser", lambda: links() == [table.link])
        passed("a double click opens the table in the browser")
        expect(
            table.send("/static/shared/page.js").headers.get_content_type(),
            "text/javascript",
            "scripts' type",
        )
        play_at_the_table(balafre, table)
        balafre()
        wait_for("the browser, again", lambda: links() == [table.link] * 2)
        passed("a second double click shows the same table")
    file_faults(balafre, Installed(["wine", "python/python.exe"], folder, env))

    home = next(Path(env["WINEPREFIX"]).glob("drive_c/users/*/AppData/Local/balafre"))
    expect((home / "Soirée d’hiver.balafre").exists(), True, "the campaign, in the user's data folder")
    balafre("new", "--file", "~/ici.balafre")
    expect((home.parents[2] / "ici.balafre").exists(), True, "~ as the user's folder")
    english = Installed(["wine", "cmd", "/c", "set LANG=&& Balafre.bat"], folder, env | {"BALAFRE_LANG": ""})
    expect("Usage" in english("--help"), True, "English, on an English Windows")
    passed("campaigns are in the user's folder; an English Windows gets English")

    # As an antivirus might leave it.
    (folder / "python" / "Lib" / "site-packages" / "uvicorn").rename(folder / "quarantaine")
    said = balafre(status=1)
    expect(("uvicorn" in said, "Traceback" in said), (True, False), f"why it did not start:\n{said}")
    (folder / "python").rename(folder / "ailleurs")
    expect("Extraire tout" in balafre(status=1), True, "the launcher, run from inside the zip")
    passed("a failure to start, and a zip that was not unpacked, are explained")


def on_windows(scratch: Path) -> None:
    folder, env = (
        unpacked(scratch),
        os.environ | {"BALAFRE_HOME": str(scratch / "données"), "BALAFRE_LANG": "fr"},
    )
    balafre = Installed(["cmd", "/c", ".\\Balafre.bat"], folder, env)
    play_by_command_line(balafre)
    with balafre.table("serve", "--no-browser") as table:
        play_at_the_table(balafre, table)
    file_faults(balafre, Installed([folder / "python" / "python.exe"], folder, env))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        (on_windows if sys.platform == "win32" else under_wine)(Path(scratch))
