import json
import shlex

import pytest
from hypothesis import given, strategies as st

from balafre.cli.script import split
from tests import DATA
from tests.prepared import prepared


@pytest.fixture
def script(cli, tmp_path):
    prepared(cli)

    def write(text, encoding="utf-8"):
        (path := tmp_path / "script.txt").write_bytes(text.encode(encoding))
        return path

    return write


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("add d'Artagnan --con 12", ["add", "d'Artagnan", "--con", "12"]),
        ("hit d'Artagnan l'Ours 3", ["hit", "d'Artagnan", "l'Ours", "3"]),
        ("add 'Jean d'Arc'", ["add", "Jean d'Arc"]),
        ('add "Jean \\"Fer\\"" Le\\ Gros', ["add", 'Jean "Fer"', "Le Gros"]),
        ("hit A#1 3 # a comment, isn't it", ["hit", "A#1", "3"]),
        ('fight "#1"', ["fight", "#1"]),
        ("--at='avant bras g'", ["--at=avant bras g"]),
        ("add «\u00a0Jean Paul\u00a0» “Le Gros” –con\t9", ["add", "Jean Paul", "Le Gros", "--con", "9"]),
    ],
)
def test_a_line_is_split_into_words(line, words):
    assert split(line) == words


@given(st.lists(st.text(st.characters(exclude_characters="'\n"))))
def test_words_quoted_for_a_shell_come_back_whole(words):
    assert split(shlex.join(words)) == words


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_each_line_is_an_entry_however_the_file_was_saved(cli, script, encoding, end):
    cli(
        "run",
        script(end.join(["# Début", "ajouter Céleste --con 9", "", "balafre coup Céleste 3"]), encoding),
    )
    assert [entry["kind"] for entry in cli.json("log")["entries"]] == ["add", "hit"]
    assert cli.json("show")["characters"][0]["name"] == "Céleste"


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("hit B 3", "“B” is unknown"),
        ("hit 'A 3", "never closed"),
        ("hit A 3 \\", "ends with a backslash"),
        pytest.param("fight " + "a" * 9_995, "at most 10000 characters", id="wide"),
        ("new", "cannot be part of a script"),
        ("run -", "cannot be part of a script"),
        ("bestiary save A", "cannot be part of a script"),
        ("show --file other", "cannot be used inside a script"),
        ("rules --write house.toml", "cannot be used inside a script"),
        ("show --help", "Unknown option"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_kept_or_printed(cli, script, line, says):
    said = cli.refused("run", script(f"add A --con 9\nshow\n\n{line}\nturn"))
    assert said.startswith("Refused: Line 4: ")
    assert says in said


def test_json_prints_a_line_for_each_show_and_nothing_else(cli, script):
    printed = cli("run --json", script("add A --con 9\nshow\nlog\nturn\nrules\nstory\nshow A\nundo"))
    assert [json.loads(line)["turn"] for line in printed.splitlines()] == [1, 2]
    assert cli("run --json", script("turn")) == ""


def test_one_seed_fixes_the_whole_script_without_repeating_its_dice(cli, script):
    path = script("add A --con 999\nhit A 9d6\nhit A 9d6\nundo\nundo\nundo")
    for _ in range(2):
        cli("run --seed 3", path)
    dice = [entry["dice"] for entry in cli.json("log")["entries"] if entry["kind"] == "hit"]
    assert dice[0] == dice[2] != dice[1] == dice[3]


def test_a_script_has_a_limit(cli, script):
    assert "at most 100000 lines" in cli.refused("run", script("turn\n" * 100_001))


def test_a_script_can_bring_in_a_roster_and_creatures(cli, script):
    (shown,) = cli(
        "run --json", script(f"import '{DATA}/roster-clean.csv'\nbestiary add 2 wolves\nshow")
    ).splitlines()
    assert [each["name"] for each in json.loads(shown)["characters"]][-3:] == ["Sbire 2", "Wolf 1", "Wolf 2"]
