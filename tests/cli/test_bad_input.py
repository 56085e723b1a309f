"""Each refusal exits 2, changes nothing, and names the cause and what would be right."""

import pytest

from tests.prepared import prepared


@pytest.fixture
def cast(cli):
    return prepared(cli, "add Aude --con 12 --armour mail", "add Aubin --con 10", "add Céleste --con 9")


REFUSALS = {
    "hit Selest 3": "“Selest” is unknown. Did you mean “Céleste”?",
    "hit Zzz 3": "Choose from: Aude, Aubin or Céleste",
    "hit Au 3": "ambiguous. Say which: Aude or Aubin",
    "hit Aubin aubin 3": "named twice",
    "hit Aubin 3 --at avant-bras": "left forearm or right forearm",
    "hit Aubin 3 --at abdomn": "Did you mean “abdomen”?",
    "hit Aubin 3 --at 0": "from 1 to 100",
    "hit Aubin 3 --at 101": "from 1 to 100",
    "hit Aubin 3 --type p": "piercing or poison",
    "hit Aubin 3 slashing head": "the location follows --at",
    "hit Aubin 3 --at left hand": "in quotes if it has a space",
    "hit Aubin": "a target, then the damage",
    "hit Aubin 2d": "Write, for example, 7, d8",
    "hit Aubin 1d0": "at least one face",
    "hit Aubin -3": "negative number",
    "hit Aubin 1001d6": "at most 1000 dice of 1000 faces",
    "hit Aubin 1d1001": "at most 1000 dice of 1000 faces",
    "hit Aubin 100001": "at most 100000 damage",
    "hit Aubin Aude 3": "Aude’s armour (mail) depends on the damage type",
    "hit Aubin 3 --tpye fire": "Did you mean --type?",
    "hit Aubin 3 --type": "needs a value",
    "hit Aubin 3 --dry-run=yes": "takes no value",
    "add CELESTE --con 9": "already a character named “Céleste”",
    "edit Aude --name céleste": "already a character named “Céleste”",
    "add X --con 0": "from 1 to 100000",
    "add X --con 9.5": "not a whole number",
    "add X --con nine": "--con: “nine” is not a number",
    "add X --con 1,000": "can be read in two ways",
    "add X --con 9%": "“9%” is not a number",
    "rest 2d": "Refused: “2d” is not a number",
    "add X": "CON score is missing (--con)",
    "add X --ste 50": "uses the CON score",
    "add ' ' --con 9": "A name is needed",
    "add 'X\x1b[2J' --con 9": "“X\ufffd[2J” holds a control character",
    f"add {'X' * 81} --con 9": "80 characters at most",
    "add Jean Paul --con 9": "put quotes around",
    "add X --con 9 --armour lether": "Did you mean “leather”?",
    "add X --con 9 --count 998": "at most 1000 characters",
    "add X --con 9 --count 1001": "from 1 to 1000",
    "edit Aude": "Say what to change",
    "edit Aude --hp 40": "at most 39",
    "edit Aude --pool head": "takes KEY=VALUE",
    "edit Aude --wounds head=1": "give three numbers",
    "edit Aude --wounds head=1,0,0": "belongs to the other edition",
    "edit Aude --disable head": "only a part of a limb",
    "attack Aude Aubin": "has no skill",
    "check Aude pass": "no check waiting",
    "check Aude": "pass|fail|roll|N is missing",
    "heal Aude": "either a number of PV",
    "repair Aubin": "wears no armour",
    "turn 0": "from 1 to 10000",
    "turn 10001": "from 1 to 10000",
    "rest 10001": "from 1 to 10000",
    "redo": "nothing to redo",
    "log 9": "runs from 1 to 3",
    "hti Aude 3": "Did you mean “hit”?",
    "show --lang de": "fr or en",
    "rules nothing --json": "is unknown",
    "rules --set bleeding=off --write house.toml": "run them on their own",
    "rules --set bleeding=by-zone": "already in force",
    "rules --load wounds": "create a new campaign",
    "new": "name its file with --file",
}


@pytest.mark.parametrize("line", REFUSALS, ids=lambda line: ascii(line[:40]))
def test_bad_input_is_refused_in_both_languages(cast, line):
    english = cast.refused(line)
    assert REFUSALS[line] in english
    assert cast.refused(f"--lang fr {line}").removeprefix("Refusé : ") not in english


@pytest.mark.parametrize(
    "line", ["hit Aubin 1000d1000", "hit Aubin 100000", "turn 10000", "add X --con 9 --count 997"]
)
def test_the_limits_themselves_are_allowed(cast, line):
    assert cast.json(line)["entry"]["id"] == 4


@pytest.mark.parametrize("line", ["new --rules pols", "new --set bleeding=much", "new --set bleding=off"])
def test_a_refused_new_creates_nothing(cli, line):
    assert "Did you mean" in cli.refused(line) or "Choose from" in cli.refused(line)
    assert not cli.path.exists()
