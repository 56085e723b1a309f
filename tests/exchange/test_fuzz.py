"""Spoilt files give a result or a refusal that can be worded, and what is accepted can then be played.

A failure's note gives the seed of its case.
"""

import json
import re
from contextlib import closing
from random import Random

import pytest

from balafre.base.refusal import Refusal
from balafre.campaign.commands import Import
from balafre.campaign.journal import Journal
from balafre.exchange.archive.campaign_json import read_campaign
from balafre.rules.ruleset.loading import load_rules, parse_rules, preset
from balafre.text.rules_file import starting_file
from tests import cases
from tests.conftest import Cli
from tests.exchange.support import DATA, EN, PARTY_ROWS, ods, roster_of, unzipped, worded, xlsx, zipped

_SCRAPS = [*b'",;\t\n\r\0\xff\xc3%=-<>&/ 019', *range(97, 105)]
_WORDS = [
    "",
    "-1",
    "0",
    "1e999",
    "nan",
    "9" * 30,
    "1/0",
    "²",
    "ZZZ9",
    "s",
    "b",
    "e",
    "percentage",
    "none",
    "é",
]
_TOML_VALUES = [
    *(
        "0",
        "1",
        "2",
        "100",
        "1000",
        "-1",
        "0.01",
        '"1/3"',
        '"1/0"',
        "1e3",
        "inf",
        "true",
        "false",
        "[]",
        "{}",
    ),
    *('"off"', '""', '"head"', '"limb"', '"other"', '"coma"', '"down"', "[1, 100]", "2024-01-01"),
]
_JSON_VALUES = [
    *(None, True, False, 0, 1, -1, 2, 5, 19, 1000, 2**63, 10**30, 1.5, 1e308, "1/3", "1/0", "", "head"),
    *("left-wing", "plate", "winged", "undo", "amend", "9d0", "\x1b", [], [[]], ["x"], {}, {"x": {}}),
]


def survive(count, attempt):
    """Some cases must be accepted and some refused, or the mutations would be testing nothing."""
    refused = 0
    for seed in range(count):
        try:
            attempt(Random(seed))
        except Refusal as refusal:
            worded(refusal)
            refused += 1
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
    return 0 < refused < count


def spoil_bytes(random, data):
    spoilt = bytearray(data)
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(spoilt))
        spoilt[at : at + random.choice([0, 1, 1, 8])] = random.choices(_SCRAPS, k=random.randint(0, 2))
    return bytes(spoilt)


def spoil_workbook(random, data):
    if random.random() < 0.3:
        return spoil_bytes(random, data)
    parts = unzipped(data)
    name = random.choice(
        [name for name in parts if re.search("sheet1|workbook|styles|Strings|content", name)]
    )
    value = random.choice(list(re.finditer(rb'(?<==")[^"]*|(?<=>)[^<]+', parts[name])))
    parts[name] = parts[name][: value.start()] + random.choice(_WORDS).encode() + parts[name][value.end() :]
    return zipped(parts)


@pytest.mark.filterwarnings("ignore::UserWarning:openpyxl")
@pytest.mark.parametrize("kind", ["csv", "xlsx", "ods"])
def test_rosters(kind):
    if kind == "csv":
        data, spoil = (DATA / "roster-excel-fr.csv").read_bytes(), spoil_bytes
    else:
        # Packed again, so that the hour of the run is not in the zip's headers.
        data, spoil = zipped(unzipped({"xlsx": xlsx, "ods": ods}[kind](PARTY_ROWS))), spoil_workbook

    def attempt(random):
        roster = roster_of(spoil(random, data))
        assert all(map(worded, [*roster.notes, *roster.problems]))
        if roster.problems:
            raise roster.problems[0]
        with closing(Journal.in_memory(preset("pools"))) as journal:
            assert accepted(journal.play, Import(roster.characters)).after.cast

    assert survive(cases(50, 1_000), attempt)


def accepted(action, *arguments):
    """What a reader has let through must not be refused further on."""
    try:
        return action(*arguments)
    except Refusal as refusal:
        raise AssertionError(worded(refusal)) from None


def play_on(cli, *lines):
    """`cli(…)` must succeed; `cli.attempt(…)` may be refused, as the game may have a reason."""
    for line in ("show", "log --steps", "rules", "story --all"):
        cli(line)
    for character in cli.json("show")["characters"][:2]:
        cli("show --", character["name"])
        entry = cli.json("hit --seed 1 --type blunt", character["name"], 9)["entry"]["id"]
        cli("turn")
        cli(f"amend {entry} --damage 30 --seed 1")
    for line in (*lines, "redo", *["undo"] * 9, "show"):
        assert cli.attempt(f"{line} --seed 1").code in (0, 2)


@pytest.mark.parametrize("source", ["pools", str(DATA / "frozen" / "rules-1.toml")], ids=["pools", "wounds"])
def test_rules_files(source, tmp_path):
    text = re.sub("(?m)^##.*\n|^# ", "", starting_file(EN, load_rules(source)))
    values = list(re.finditer(r'(?<== )("[^"]*"|\[[^]]*\]|[\w.-]+|\{[^{}]*\})', text))
    numbers = [value for value in values if value.start() < text.index("[armours]")]

    def attempt(random):
        value = random.choice(random.choice([values, numbers]))
        data = (text[: value.start()] + random.choice(_TOML_VALUES) + text[value.end() :]).encode()
        rules = parse_rules(spoil_bytes(random, data) if random.random() < 0.2 else data)
        assert accepted(parse_rules, starting_file(EN, rules).encode()) == rules
        cli = Cli(tmp_path / f"{random.getrandbits(64)}.balafre")
        Journal.create(cli.path, rules).close()
        cli("add Aude", *(("--con", 1) if rules.edition == "pools" else ("--ste", 60)))
        play_on(cli, "staunch Aude", "rest 40", "finish Aude bound", "check Aude roll")
        cli("export", cli.path.with_suffix(".json"))
        Cli(cli.path.with_suffix(".copy"))("import --dry-run", cli.path.with_suffix(".json"))

    assert survive(cases(6, 80), attempt)


def places(value):
    """Every (container, key) in a JSON document."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def test_exports(tmp_path):
    data = (DATA / "frozen" / "export-1.json").read_bytes()

    def attempt(random):
        document = json.loads(data)
        entry = random.choice(document["entries"])
        container, key = random.choice(list(places(entry[random.choice(list(entry))])) or list(places(entry)))
        if random.random() < 0.2:
            del container[key]
        else:
            container[key] = random.choice(_JSON_VALUES)
        spoilt = spoil_bytes(random, data) if random.random() < 0.1 else json.dumps(document).encode()
        cli = Cli(tmp_path / f"{random.getrandbits(64)}.balafre")
        with closing(read_campaign(spoilt)) as journal:
            journal.copy_to(cli.path)
        cli("export", cli.path.with_suffix(".md"), "--all")
        play_on(cli, "amend 5 --damage 2", "void 1", "what-if --set bleeding=off --all", "show --entry 12")

    assert survive(cases(12, 160), attempt)
