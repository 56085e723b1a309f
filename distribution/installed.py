"""An installed Balafre, used from outside as a GM would: by its command line and through its table."""

import json
import re
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from distribution.tools import ROOT, expect, passed, run

DATA = ROOT / "tests" / "data"
PATIENCE = 600
# Her CON of 12 gives 39 PV. With no armour, a blow to the trunk costs as many as its damage.
_AUDE = {"kind": "add", "name": "Aude", "con": 12, "skill": 60, "damage": "2d6", "type": "slashing"}
_BLOW = {"kind": "hit", "targets": ["Aude"], "damage": "6", "type": "blunt", "at": "chest"}
_ROSTER = "Nom;CON;Figurant;Nombre;Compétence;Dégâts;Type\r\nLe Bœuf;8;oui;2;50;1d8;contondant\r\n"
_CAST = ["Aude", "Le Bœuf 1", "Le Bœuf 2"]


def wait_for(what: str, found: Callable[[], object], seconds: float = PATIENCE):
    deadline = time.monotonic() + seconds
    while not (result := found()):
        expect(time.monotonic() < deadline, True, f"waiting for {what}")
        time.sleep(0.1)
    return result


class Table:
    """A running table, known by the GM's link."""

    def __init__(self, link: str) -> None:
        self.link = link
        self.origin, _, self._token = link.rpartition("/join/")

    def send(self, path: str, body: bytes | None = None):
        headers = {"authorization": f"Bearer {self._token}", "accept-language": "fr"}
        return build_opener(ProxyHandler({})).open(
            Request(self.origin + path, body, headers), timeout=PATIENCE
        )

    def form(self, path: str, **fields: object) -> bytes:
        return self.send(path, urlencode(fields).encode()).read()

    def play(self, **command: object) -> dict:
        return json.load(self.send("/api/commands", json.dumps({"command": command}).encode()))

    def cast(self) -> dict[str, dict]:
        return {each["name"]: each for each in json.load(self.send("/api/state"))["characters"]}


class Installed:
    """`words` start it. It works in `folder`, and whatever it prints is UTF-8."""

    def __init__(self, words: list[object], folder: Path, env: dict[str, str]) -> None:
        self.words, self.folder, self.env = list(map(str, words)), folder, env
        self._options = {"cwd": folder, "env": env, "stdin": subprocess.DEVNULL}

    def __call__(self, *words: object, status: int = 0) -> str:
        return run(*self.words, *words, status=status, timeout=PATIENCE, **self._options)

    def json(self, *words: object) -> dict:
        return json.loads(self(*words, "--json"))

    @contextmanager
    def table(self, *words: object) -> Iterator[Table]:
        """On the way out, "Quitter" must end it, with no fault."""
        piped = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        process, lines = subprocess.Popen([*self.words, *map(str, words)], **piped, **self._options), []
        Thread(target=lambda: [lines.append(line) for line in process.stdout], daemon=True).start()

        def said() -> str:
            return "".join(lines)

        def link() -> re.Match | None:
            expect(process.poll(), None, f"the table stopped, saying:\n{said()}")
            return re.search(r"http://\S+(?=\s)", said())

        try:
            yield (table := Table(wait_for("the GM's link", link)[0]))
            table.form("/gm/quit")
            expect((process.wait(60), "Traceback" in said()), (0, False), f"after Quitter:\n{said()}")
            passed("Quitter stops the table")
        finally:
            process.kill()


def play_by_command_line(balafre: Installed, simulator: bool = True) -> None:
    file = ("--file", "Soirée d’été.balafre")
    balafre("new", *file)
    script = "add Aude --con 12\nhit Aude 6 --type blunt --at chest\nturn\nshow\n"
    (balafre.folder / "combat.txt").write_text(script, "utf-8-sig", newline="\r\n")
    expect(balafre.json("run", "combat.txt", *file)["characters"][0]["hp"], 33, "a fight")
    balafre("amend", 2, "--damage", 4, *file)
    (balafre.folder / "Liste été.csv").write_bytes(_ROSTER.encode("cp1252"))
    expect("Le Bœuf 2" in balafre("import", "Liste été.csv", *file), True, "accents on standard output")
    balafre("backup", "Copie sûre.balafre", *file)
    copy = balafre.json("show", "--file", "Copie sûre.balafre")["characters"]
    expect(([each["name"] for each in copy], copy[0]["hp"]), (_CAST, 35), "the backup, after a correction")
    balafre("sheet", "--output", "fiches.html", *file)
    passed("command line: a fight, a correction, an import, a backup, sheets")
    balafre("odds", "--con", 12, "--damage", "2d6", "--plot", "courbe.png")
    expect((balafre.folder / "courbe.png").read_bytes()[:4], b"\x89PNG", "a chart")
    (balafre.folder / "melee.toml").write_bytes((DATA / "melee.toml").read_bytes())
    if simulator:
        answer = balafre.json("simulate", "melee.toml", "--fights", 2000, "--seed", 1)
        expect(round(sum(answer["wins"].values()) + answer["draws"], 9), 1, "a simulation")
        passed("command line: odds, a chart, a simulation")
    else:
        expect("Numba" in balafre("simulate", "melee.toml", status=2), True, "why there is no simulation")
        passed("command line: odds, a chart, and why it cannot simulate")


def play_at_the_table(balafre: Installed, table: Table, simulator: bool = True) -> None:
    table.form("/campaigns/demo", edition="pools")
    table.form("/campaigns/new", name="Soirée d’hiver", edition="pools")
    table.play(**_AUDE)
    table.play(**_BLOW)
    table.play(kind="turn")
    table.play(kind="amend", entry=2, damage="4")
    table.send("/gm/roster?filename=liste.csv", _ROSTER.encode("cp1252"))
    expect((list(table.cast()), table.cast()["Aude"]["hp"]), (_CAST, 35), "the table, after a correction")
    (balafre.folder / "copie.balafre").write_bytes(table.send("/gm/export/backup").read())
    for words in (("--file", "copie.balafre"), ()):
        expect(balafre.json("show", *words)["characters"][0]["hp"], 35, f"show {words}")
    for path in ("/", "/campaigns", "/history", "/rules", "/lab", "/print?reference=1", "/gm/dialog/players"):
        table.send(path).read()
    passed("table: a fight, a correction, an import, a backup, each page")
    last = table.send("/lab/run?ask=danger&fights=2000", b"").read().splitlines()[-1].decode()
    expect(
        "%" in json.loads(last).get("html", "") if simulator else "Numba" in last, True, f"the lab: {last}"
    )
    passed("table: a simulation" if simulator else "table: why it cannot simulate")
    table.form("/campaigns/demo", edition="wounds")
    expect(len(table.cast()) > len(_CAST), True, "the demonstration, made anew over its old file")
