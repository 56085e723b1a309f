"""The examples of the README and of `docs/`, each page from top to bottom in a folder of its own.

- In a `console` block, each `$ balafre …` line is run, and must print the lines under it. `…` stands for any
  text in a line or, alone, for any lines; a command with nothing under it only has to succeed. It must be
  refused if, and only if, a refusal is shown. The language is English unless `--lang` or `$ export` says.
- A `python` block is run, as a doctest if it has `>>>`. A page's blocks share their names.
- A block whose first line ends in `file=NAME`, as in ```` ```toml file=house.toml ````, is saved there.
- An `sh` block is for what cannot run unattended, and is left alone.
"""

import contextlib
import doctest
import io
import re
import shlex
from urllib.parse import unquote

import pytest

from balafre.cli.main import run
from balafre.cli.registry import COMMANDS
from balafre.rules.ruleset.provenance import RULES
from tests import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)(?: file=(\S+))?\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def text_of(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def play_console(block, monkeypatch):
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        program, *words = shlex.split(command, comments=True)
        if program == "export":
            monkeypatch.setenv(*words[0].split("=", 1))
            continue
        ends_by_itself = program == "balafre" and words and not {"serve", "table", "servir"} & set(words)
        assert ends_by_itself, f"This belongs in an `sh` block: {command}"
        with contextlib.redirect_stdout(printed := io.StringIO()), contextlib.redirect_stderr(printed):
            code = run(words)
        said = f"$ {command}\n{printed.getvalue()}"
        assert code == (2 if re.search("(?m)^Refus(ed:|é :)", shown) else 0), said
        lines = [
            r"(?:.*\n)*" if line.strip() == "…" else re.escape(f"{line}\n").replace("…", ".*")
            for line in (shown.strip("\n") or "…").split("\n")
        ]
        assert re.fullmatch("".join(lines), printed.getvalue()), said


def play_python(block, names, page):
    if ">>>" not in block:
        exec(block, names)
        return
    example = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
    assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example, clear_globs=False).failed
    names |= example.globs


def has_examples(page):
    return re.search("(?m)^```(console|python)", page.read_text("utf-8"))


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run_and_print_what_they_show(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, file, block in BLOCK.findall(page.read_text("utf-8")):
        if file:
            (tmp_path / file).write_text(block, "utf-8")
        elif language == "console":
            play_console(block, monkeypatch)
        elif language == "python":
            play_python(block, names, page)


def test_every_link_between_pages_leads_somewhere():
    links = [
        (page, unquote(link))
        for page in PAGES
        for link in re.findall(r"\]\((?!\w+:|#)([^)#]+)", page.read_text("utf-8"))
    ]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_every_command_is_in_the_manual():
    listed = re.findall(r"`([a-z-]+)", text_of("commands.md"))
    assert COMMANDS.keys() - set(listed) == set()


def test_every_rule_is_in_the_manual_with_its_provenance():
    letters = {"source": "S", "interpretation": "I", "house": "H"}
    listed = dict(re.findall(r"(?m)^\| `(\w+\.\w+)` \| ([SIH](?: / [SIH])?) \|", text_of("rules.md")))
    assert listed == {
        key: " / ".join(dict.fromkeys(letters[each] for each in (rule.pools, rule.wounds) if each))
        for key, rule in RULES.items()
    }
