"""What each release stored and promised, as it recorded it. Never write these files again.

A later release may add to any of it. If a test here fails, put back what went: the record is right.
"""

import json
import re
import shutil
import tomllib
from functools import cache
from pathlib import Path

import pytest

import balafre
from tests import DATA, ROOT

RELEASE = DATA / "frozen" / "release-0.1.0"
FORMAT_2 = DATA / "frozen" / "format-2"
FORMAT_3 = DATA / "frozen" / "format-3"
RECORDS = {folder.name: folder for folder in (RELEASE, FORMAT_2, FORMAT_3)}
EDITIONS = ("pools", "wounds")
LANGUAGES = ("fr", "en")

every_record = pytest.mark.parametrize("record", RECORDS.values(), ids=RECORDS)


def recorded(name, record=RELEASE):
    return json.loads((record / f"{name}.json").read_bytes())


def open_frozen(cli, edition, record=RELEASE):
    shutil.copyfile(record / f"{edition}.sqlite", cli.path)


def departures(old, new, path=""):
    """Where `new` drops or changes something of `old`. It may have more keys, and an entry more steps."""
    if isinstance(old, dict) and isinstance(new, dict):
        gone = [f"{path}.{key} is gone" for key in old if key not in new]
        return gone + [
            d for key in old if key in new for d in departures(old[key], new[key], f"{path}.{key}")
        ]
    if isinstance(old, list) and isinstance(new, list):
        if path.endswith(".steps") and len(new) > len(old):
            rest = iter(new)
            return [f"{path} lacks {step}" for step in old if all(departures(step, each) for each in rest)]
        if len(old) == len(new):
            return [d for n, each in enumerate(old) for d in departures(each, new[n], f"{path}[{n}]")]
    same = old == new and isinstance(old, bool) == isinstance(new, bool)
    return [] if same else [f"{path} was {old!r}, is {new!r}"]


def promised_cast(name):
    """A recorded `show --json`, less the CED of those not conscious, whom the release let dodge."""
    shown = recorded(name)
    for character in shown["characters"]:
        if character["state"] != "conscious":
            del character["ced"]
    return shown


@cache
def _words_of_the_manual():
    pages = "".join(page.read_text("utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    return set(re.findall(r"[\w-]+", " ".join(re.findall(r"(?s)```.*?```|`[^`]*`", pages))))


def documented(paths):
    """Those of which today's manual shows every name. Only they are promised, and so recorded."""
    words = _words_of_the_manual()
    return sorted(path for path in paths if words.issuperset(re.findall(r"[\w-]+", path.partition(": ")[0])))


def keys_of(value, path=""):
    """The path to each value of a JSON document, with its type unless it is null."""
    if isinstance(value, dict):
        inner = [keys_of(each, f"{path}.{key}") for key, each in value.items()]
        return {path, f"{path}: object"}.union(*inner)
    if isinstance(value, list):
        return {path, f"{path}: list"}.union(*(keys_of(each, f"{path}[]") for each in value))
    kind = {bool: "boolean", str: "text", int: "number", float: "number"}.get(type(value))
    return {path, f"{path}: {kind}"} if kind else {path}


@cache
def messages():
    """Every message by its key."""

    def flatten(table, prefix):
        for name, value in table.items():
            key = f"{prefix}.{name}"
            yield from flatten(value, key) if isinstance(value, dict) else [(key, value)]

    folder = Path(balafre.__file__).parent / "text" / "catalogues"
    return {
        key: pair
        for file in folder.glob("**/*.toml")
        for key, pair in flatten(
            tomllib.loads(file.read_text("utf-8")), file.relative_to(folder).with_suffix("").parts[0]
        )
    }


def released_messages():
    """Old files hold steps and causes of loss, so their messages stay even once nothing produces them."""
    return {
        prefix + key
        for names in (recorded("names", record) for record in RECORDS.values())
        for group, prefix in (("steps", "step."), ("errors", "error."), ("story", ""))
        for key in names[group]
    }
