"""Running the programs that building and checking need, and installing those that are missing."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
BUILD = ROOT / "build"
CONSTRAINTS = ROOT / "constraints.txt"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def run(*words: object, **options) -> str:
    """What it printed. A failure ends the check, with all that it said."""
    done = subprocess.run(
        list(map(str, words)), capture_output=True, encoding="utf-8", errors="replace", **options
    )
    if done.returncode:
        sys.exit(f"{' '.join(map(str, words))}\nexited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def uv(*words: object, **options) -> str:
    """Unlike pip, uv reads a dependency's markers for the system that it installs for."""
    return run(sys.executable, "-m", "uv", *words, **options)


def debian(**packages: str) -> None:
    """Each keyword is a program, and its value the packages that bring it."""
    missing = [
        name for program, names in packages.items() if not shutil.which(program) for name in names.split()
    ]
    if not missing:
        return
    if not shutil.which("apt-get"):
        sys.exit(f"Install these first (Debian's names): {' '.join(missing)}")
    apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
    quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    run(*apt, "update", env=quiet)
    run(*apt, "install", "--yes", "--no-install-recommends", *missing, env=quiet)


def conda_forge(folder: Path, *words: str) -> Path:
    """A new environment in that folder."""
    if not shutil.which("micromamba"):
        sys.exit("This needs micromamba on PATH, to fetch a program from conda-forge.")
    shutil.rmtree(folder, ignore_errors=True)
    run("micromamba", "create", "--yes", "--quiet", "--prefix", folder, "--channel", "conda-forge", *words)
    return folder


def passed(what: str) -> None:
    print(f"ok  {what}", flush=True)
