"""Running the programs that building and checking need, and installing those that are missing."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import Distribution, PackagePath
from pathlib import Path

ROOT = Path(__file__).parents[1]
BUILD = ROOT / "build"
CONSTRAINTS = ROOT / "constraints.txt"
SITE = ROOT / "dist" / "site"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def run(*words: object, status: int = 0, **options) -> str:
    """What it printed, errors too if it was to fail. Another `status` ends the check."""
    done = subprocess.run(
        list(map(str, words)), capture_output=True, encoding="utf-8", errors="replace", **options
    )
    if done.returncode != status:
        sys.exit(f"{' '.join(map(str, words))}\nexited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr if status else done.stdout


def expect(found: object, wanted: object, what: str) -> None:
    if found != wanted:
        sys.exit(f"FAILED  {what}\n  wanted {wanted!r}\n  found  {found!r}")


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


def licences_of(package: Distribution) -> list[PackagePath]:
    named = [path for path in package.files if re.search("LICEN[CS]E|COPYING", str(path).upper())]
    texts = [path for path in named if path.suffix not in (".py", ".pyi")]
    return texts or sys.exit(f"{package.name} comes with no licence.")


def fake_program(scratch: Path, name: str, script: str) -> str:
    """Returns a PATH on which it comes first."""
    (folder := scratch / "programs").mkdir(exist_ok=True)
    (folder / name).write_text(f"#!/bin/sh\n{script}\n", "utf-8")
    (folder / name).chmod(0o755)
    return f"{folder}{os.pathsep}{os.environ['PATH']}"


def copy_of_project(folder: Path) -> Path:
    """What a download would hold, with what is not committed yet."""
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split(
        "\0"
    ):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder


def passed(what: str) -> None:
    print(f"ok  {what}", flush=True)
