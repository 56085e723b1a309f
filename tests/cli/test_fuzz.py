"""Any command line and any script gives a result or a clear refusal."""

import shlex
from random import Random

import click
import pytest
from hypothesis import given, settings, strategies as st

from balafre.cli.framework import load
from balafre.cli.registry import COMMANDS
from tests import DATA, cases

SCRIPTED = [name for name, listed in COMMANDS.items() if listed.scripted]
ODD = [
    *("", " ", "-", "--", "=", "0", "-1", "00", "1/0", "1e9", "nan", "3,5", "9" * 19, "9" * 5000, "²", "٣"),
    *(
        "\udcff",
        "\0",
        "\x1b[2J",
        "{x}",
        "[/]",
        "%s",
        "é" * 300,
        "none",
        "d%",
        "head=",
        "=1",
        "a.b",
        "x/" * 3000,
    ),
]
PLAUSIBLE = {
    (
        "name",
        "names",
        "attacker",
        "attackers",
        "target",
        "targets",
        "rename",
        "giver",
        "taker",
        "by",
        "keep",
    ): [
        "Aude",
        "bas",
        "Céleste",
        "Cap",
        "Sbire",
    ],
    ("at", "aim", "disable", "enable", "reopen"): ["head", "ventre", "left-hand", "avant-bras d", "42"],
    ("type",): ["slashing", "feu"],
    ("armour", "helmet", "bracers", "greaves"): ["plate", "mail-gambeson", "none"],
    ("body",): ["winged", "quadruped"],
    ("state",): ["dead", "conscious", "unconscious"],
    ("situation",): ["asleep", "bound", "tied", "unconscious"],
    ("answer",): ["pass", "fail", "roll", "7"],
    ("wound",): ["light", "critical"],
    ("clear",): ["armour", "skill"],
    ("pools",): ["head=0", "chest=5"],
    ("wounds",): ["head=9,1,0", "left-foot=0,0,1"],
    ("settings",): ["bleeding=eighths", "rounding=down", "suffocation_turns=2", "shock_threshold=off"],
    ("load", "check", "rules"): ["pools", "wounds", "later-revision"],
    ("weapon", "label", "encounter"): ["arc", "Meute", "perception", "poison"],
    ("action",): ["start", "end", "rename", "resize", "delete", "list", "renew", "clear"],
    ("hands", "shield_arm"): ["left", "both"],
    ("using",): ["legs", "mind", "left-arm"],
    ("gender",): ["f", "m"],
    ("damage", "lose", "gain", "points"): ["1", "9", "14", "60", "2d6", "(1d8+2)/2"],
    ("item",): ["armour", "helmet", "weapon", "arc"],
    ("effect",): ["poison", "stunned", "none"],
    ("takes",): ["fire=2", "piercing=1/2"],
    ("pace",): ["march", "nursed"],
    ("rule",): ["care", "armour.ced"],
}
VALUES = {name: values for names, values in PLAUSIBLE.items() for name in names}


def any_line(dice):
    """Mostly right, so as to get past the parser."""

    def value(name):
        return dice.choice(ODD if dice.random() < 0.15 else VALUES.get(name, ["1", "5", "9", "14", "60"]))

    words = [name := dice.choice([*SCRIPTED, "edit", "edit", "hit", "amend"])]
    params = [param for param in load(name).params if param.name not in ("file", "write")]
    for param in params:
        if param.name == "words" and name == "encounter":
            words += [value(each) for each in ("encounter", "name", "count")[: dice.choice([0, 1, 1, 2, 3])]]
        elif param.name == "words" and name != "hit":
            words += [value("name"), value("label")]
        elif param.name == "words":
            words += [value("name"), value("damage"), "--type", "blunt"]
        elif isinstance(param, click.Argument):
            words += [value(param.name)] if param.required or dice.random() < 0.7 else []
        elif param.required or (param.name != "lang" and dice.random() < 2 / len(params)):
            words += [
                dice.choice(param.opts + param.secondary_opts),
                *([] if param.is_flag else [value(param.name)]),
            ]
    return [*words, "--con", "9"] if name == "add" else words


def outcome(cli, *words):
    before = cli.path.read_bytes()
    result = cli.attempt("", *words)
    if result.code:
        assert (result.code, result.out, cli.path.read_bytes() == before) == (2, "", True), words
        assert result.err.startswith(("Refused: ", "Refusé : "))
    assert "\x1b" not in result.out + result.err
    return result.code


@pytest.mark.parametrize("edition", ["pools", "wounds"])
def test_any_command_line(cli, tmp_path, monkeypatch, edition):
    monkeypatch.chdir(tmp_path)
    cli("new --rules", edition)
    cli("run", DATA / f"ambush-{edition}.txt")
    dice, start, codes = Random(edition), cli.path.read_bytes(), []
    for _ in range(rounds := cases(5, 12)):
        cli.path.write_bytes(start)
        codes += [outcome(cli, "--lang", dice.choice(["fr", "en"]), *any_line(dice)) for _ in range(30)]
        assert outcome(cli, "log", "--steps") == outcome(cli, "story", "--all") == 0
    assert min(codes.count(0), codes.count(2)) > 5 * rounds


lines = st.integers().map(lambda seed: shlex.join(any_line(Random(seed))))
scripts = st.lists(lines | st.text() | st.text("hitAde 3'\"\\#«»-"), max_size=3).map("\n".join)


def test_any_script(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("new")
    cli("run", DATA / "ambush-pools.txt")

    @settings(max_examples=cases(60, 150))
    @given(scripts.map(lambda text: text.encode(errors="surrogateescape")) | st.binary())
    def play(data):
        (tmp_path / "script.txt").write_bytes(data)
        assert outcome(cli, "run", "script.txt") in (0, 2)

    play()
