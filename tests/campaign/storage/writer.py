"""Writers that hit A for 1, each blow known by its seed.

As a program, with FILE FIRST_SEED COMMANDS BLOWS_PER_COMMAND, it goes through the command line and prints
each command's seeds once they are saved.
"""

import contextlib
import io
import subprocess
import sys
from pathlib import Path

from balafre.campaign.journal import Journal
from balafre.cli.main import run

SEEDS_EACH = 1_000_000


def start_writer(path, first, commands, blows):
    words = [sys.executable, __file__, *map(str, (path, first, commands, blows))]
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


def main(path, first, commands, blows):
    for start in range(first, first + commands * blows, blows):
        seeds = range(start, start + blows)
        with contextlib.redirect_stdout(io.StringIO()):
            if code := run(["--file", path, *command(path, seeds)]):
                sys.exit(code)
        sys.stdout.write(" ".join(map(str, seeds)) + "\n")
        sys.stdout.flush()


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
