"""A process that hits A for 1 through the command line, and prints each blow's seed once it is saved.

Usage: writer.py FILE FIRST_SEED COMMANDS BLOWS_PER_COMMAND
"""

import contextlib
import io
import sys
from pathlib import Path

from balafre.cli.main import run


def command(path, seeds):
    """Several blows make a script, which is kept whole or not at all."""
    blows = [f"hit A 1 --type fall --seed {seed}" for seed in seeds]
    if len(blows) == 1:
        return blows[0].split()
    script = Path(path).with_name(f"script-{seeds[0] // 1_000_000}.txt")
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
