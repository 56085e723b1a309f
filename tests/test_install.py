"""Balafre as users get it: installed from a wheel or a git URL, and run far from the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest

from tests import DATA, ROOT

PACKAGE = ROOT / "src" / "balafre"


def run(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files_of(package):
    found = (path for path in package.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return sorted(str(path.relative_to(package)) for path in found)


@pytest.fixture
def checkout(tmp_path):
    """A copy, so that what is not committed yet is tested too."""
    copy = tmp_path / "checkout"
    shutil.copytree(PACKAGE, copy / "src" / "balafre", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    return copy


def wheel(checkout):
    run(sys.executable, "-m", "build", "--no-isolation", checkout)
    return next(checkout.glob("dist/*.whl"))


def git_url(checkout):
    alone = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    for words in ("init", "add .", "-c user.name=Test -c user.email=test@example.org commit -m Test"):
        run("git", *words.split(), cwd=checkout, env=alone)
    return f"git+{checkout.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_it_runs_when_installed_elsewhere(checkout, tmp_path, source):
    site, expected = tmp_path / "site", files_of(checkout / "src" / "balafre")
    offline = ("--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir", "--no-compile")
    run(sys.executable, "-m", "pip", "install", *offline, "--target", site, source(checkout))
    shutil.rmtree(checkout)
    assert files_of(site / "balafre") == expected

    there = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": ""}}
    assert run(sys.executable, "-c", "import balafre; print(balafre.__file__)", **there).startswith(str(site))
    balafre = site / "bin" / "balafre"
    assert "édition « blessures »" in run(balafre, "new", "--rules", "wounds", "--lang", "fr", **there)
    shown = json.loads(run(balafre, "run", DATA / "ambush-wounds.txt", "--json", **there))
    assert shown["characters"][0]["hp"] == 60 - 25 - 6


def test_the_dependencies_are_what_the_package_imports_and_all_are_pinned():
    source = "".join(path.read_text("utf-8") for path in PACKAGE.rglob("*.py"))
    imported = set(re.findall(r"(?m)^ *(?:import|from(?= [\w.]+ import )) (\w+)", source))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    needed = {re.match(r"[\w-]+", line)[0] for line in project["dependencies"]}
    assert needed == imported - sys.stdlib_module_names - {"balafre"}
    pinned = re.findall(r"(?m)^[\w-]+", (ROOT / "constraints.txt").read_text("utf-8").lower())
    assert needed | set(project["optional-dependencies"]["dev"]) <= set(pinned)
