"""Writers that hit A for 1, each blow known by its seed, and others that back up, correct, restore…

As a program, with JOB FILE and the job's numbers, it prints what each command did once that is saved.
"""

import contextlib
import io
import shutil
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

from balafre.campaign import recovery
from balafre.campaign.journal import Journal
from balafre.campaign.storage import backups, folder
from balafre.cli.main import run

SEEDS_EACH = 1_000_000


def start(job, path, *numbers):
    words = [sys.executable, __file__, *map(str, (job, path, *numbers))]
    return subprocess.Popen(words, stdout=subprocess.PIPE, text=True)


def post_blow(client, seed):
    blow = {"kind": "hit", "targets": ["A"], "damage": 1, "type": "fall"}
    response = client.post("/api/commands", json={"command": blow, "seed": seed, "request": f"blow-{seed}"})
    assert response.status_code == 200, response.text
    return seed


def saved_seeds(cli):
    """Those of the blows in the file, once it is known to be sound and to agree with what is shown."""
    (shown,) = cli.json("show")["characters"]
    with contextlib.closing(Journal.open(cli.path)) as journal, journal.reading() as store:
        store.verify()
        entries = list(store.entries())
    assert [entry.id for entry in entries] == list(range(1, len(entries) + 1))
    assert shown["max_hp"] - shown["hp"] == len(entries) - 1
    return [entry.seed for entry in entries[1:]]


def command(path, seeds):
    """Several blows make a script, which is kept whole or not at all."""
    blows = [f"hit A 1 --type fall --seed {seed}" for seed in seeds]
    if len(blows) == 1:
        return blows[0].split()
    script = Path(path).with_name(f"script-{seeds[0] // SEEDS_EACH}.txt")
    script.write_text("\n".join(blows))
    return ["run", str(script)]


def play(path, words):
    with contextlib.redirect_stdout(io.StringIO()):
        if code := run(["--file", path, *words]):
            sys.exit(code)


def acknowledge(*numbers):
    sys.stdout.write(" ".join(map(str, numbers)) + "\n")
    sys.stdout.flush()


def strike(path, first, commands, blows):
    for seed in range(first, first + commands * blows, blows):
        play(path, command(path, seeds := range(seed, seed + blows)))
        acknowledge(*seeds)


def back_up(path, first):
    for seed in count(first):
        play(path, command(path, [seed]))
        with contextlib.closing(Journal.open(Path(path))) as journal:
            journal.back_up("play")
        acknowledge(seed)


def restore(path, first):
    """Each blow is taken back by restoring the oldest backup."""
    for seed in count(first):
        play(path, command(path, [seed]))
        acknowledge(seed)
        recovery.restore(Path(path), backups.of(Path(path))[-1])


def salvage(path, first):
    for seed in count(first):
        play(path, command(path, [seed]))
        acknowledge(seed)
        recovery.salvage_in_place(Path(path))


def rename(_, first):
    for number in count(first):
        path = folder.default_campaign()
        folder.move(path, path.with_stem(str(number)))
        acknowledge(number)


def correct(path):
    for damage in count(2):
        play(path, ["amend", "2", "--damage", str(damage)])
        acknowledge(damage)


def upgrade(path):
    """A first time on a copy, so that nothing is left to load. It then says how long that takes, in ms."""
    for rehearsal in ("first", "timed"):
        began = time.monotonic()
        play(str(shutil.copy(path, f"{path}.{rehearsal}")), ["turn"])
    acknowledge(int(1000 * (time.monotonic() - began)))
    for turn in count(1):
        play(path, ["turn"])
        acknowledge(turn)


if __name__ == "__main__":
    globals()[sys.argv[1]](sys.argv[2], *map(int, sys.argv[3:]))
