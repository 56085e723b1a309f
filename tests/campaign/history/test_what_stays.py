"""What a correction leaves in place: ends of turn, the clock, and an entry's point for those who remain."""

from contextlib import closing

import pytest

from balafre.campaign.commands import Void, parse_command
from balafre.campaign.journal import Journal
from balafre.rules.ruleset.loading import preset
from tests.campaign.handlers.support import cast, marker
from tests.prepared import prepared


def play(cli, *lines):
    for line in lines:
        cli(line)
    return cli


@pytest.fixture
def trio(cli):
    return prepared(cli, *(f"add {name} --con 12 --skill 100 --damage 2" for name in ("A", "B", "C")))


def test_a_next_marks_whom_it_marked_even_if_fallen_and_nobody_if_off_stage(trio):
    play(trio, "hit B 1 fire", "bench C", "enter B C", "next", "next", "amend 4 --damage 99")
    assert marker(trio) == (1, "B")
    play(trio, "next", "void 6")
    assert marker(trio) == (1, None)
    trio("undo")
    assert marker(trio) == (1, "C")


def test_those_passed_over_stay_spent(trio):
    play(trio, "edit B --state unconscious", "next", "next", "void 4")
    assert (marker(trio), trio.json("order")["spent"]) == ((1, "C"), ["A", "B"])


def test_a_next_ends_its_turn_even_on_an_empty_stage(cli):
    play(cli, "new", "add A --con 12", "next", "next", "next", "void 1")
    assert marker(cli) == (3, None)
    assert "It is nobody’s go." in cli("log 2")


@pytest.mark.parametrize("spoiling", ["void 4", "amend 5 --damage 99"])
def test_an_encounter_starts_its_fight_with_nobody(trio, spoiling):
    play(trio, "add Orc --con 8 --npc", "hit Orc 1 fire", "edit Orc --encounter Den", "bench Orc", "turn 4")
    trio("encounter start Den")
    assert "Entry 9 no longer applies to Orc." in trio(spoiling)
    assert (marker(trio), trio("show").splitlines()[0].strip()) == ((1, None), "Den · Turn 1")


@pytest.mark.parametrize(
    "line",
    [
        "hit B A 3 --at none",
        "assault B C --on A --at none",
        "effect A B Aura --ca 1",
        "ask A B Saut",
        "reveal A B --hide",
        "bench A B",
        "remove A B",
        "order B C",
        "order --initiative B=3 C=2",
    ],
)
def test_an_entry_applies_to_those_who_remain_and_names_the_others(trio, tmp_path, line):
    trio(line, "--seed", 1)
    assert trio.json("void 2")["entry"]["narrowed"] == [{"entry": 4, "left_out": ["B"]}]
    assert "It has no point for B." in trio("log 4")
    corrected = trio.json("show")
    trio.path = tmp_path / "without.balafre"
    play(trio, "new", *(f"add {name} --con 12 --skill 100 --damage 2" for name in "AC"))
    trio(line.replace(" B=3", "").replace(" B", ""), "--seed", 1)
    assert corrected == trio.json("show")


def test_whoever_remains_keeps_their_location_roll(trio):
    trio("hit B A 3 --seed 1")
    struck = cast(trio)["A"]
    trio("void 2")
    assert cast(trio)["A"] == struck


def test_an_amendment_is_refused_rather_than_applied_to_some(trio):
    play(trio, "bench C", "hit A 3 fire")
    assert "off stage" in trio.refused("amend 5 --target A --target C")


def test_an_entry_already_narrowed_can_be_amended(trio):
    play(trio, "hit A B 3 fire", "void 2", "amend 4 --damage 5")
    assert cast(trio)["A"]["hp"] == 34


def test_a_correction_that_would_lose_an_end_of_turn_is_refused(trio):
    play(trio, "effect A Venin --lose 3d2 --turns 1", "turn 5000")
    assert "would keep entry 5 from passing its time" in trio.refused("amend 4 --turns 5000")


def test_an_empty_value_takes_away_what_was_given(trio):
    play(trio, "weapon A axe --skill 100 --damage 7", "attack A B --weapon axe --damage 9 --roll 1 --at none")
    assert "the weapon’s damage" in trio("amend 5 --damage ''")
    assert cast(trio)["B"]["hp"] == 39 - 7
    trio("amend 5 --weapon '' --roll ''")
    assert cast(trio)["B"]["hp"] == 39 - 2
    assert "roll" not in trio.json("log 5")["entries"][0]["corrected"]["command"]


def test_who_dealt_a_blow_can_be_amended(trio):
    play(trio, "next", "hit C 3 --by B", "amend 5 --by a")
    assert trio.json("order")["spent"] == ["A"]
    assert "A strikes C." in trio("log 5")


@pytest.mark.parametrize(
    ("line", "row"),
    [
        ("reveal Orc --hide", "Orc: unseen → seen\n"),
        ("bench Orc", "Orc: unseen → seen\n"),
        ("remove Orc", "Orc: unseen → seen\n"),
        ("edit A --npc", "A: seen → seen, with their sheet\n"),
    ],
)
def test_a_preview_says_who_becomes_visible(trio, line, row):
    play(trio, "add Orc --con 8 --npc", line, "hit B 1")
    assert f"Becomes visible to players\n    {row}" in trio("void 5 --dry-run")
    assert trio.json("void 5 --dry-run")["revealed"] == [row.partition(":")[0]]
    assert trio.json("void 6 --dry-run")["revealed"] == []


def test_a_rest_passes_its_days_for_those_who_can_rest_and_even_for_nobody(trio):
    play(trio, "hit B 2 fire", "hit A 9 --at abdomen", "staunch A", "bench C", "rest 2")
    assert "Entry 8 no longer applies to A." in trio("void 6")
    assert (cast(trio)["A"]["hp"], cast(trio)["B"]["hp"]) == (30, 39)
    trio("void 2")
    assert trio.json("show")["day"] == 3
    trio("amend 8 --days 5")
    assert trio.json("show")["day"] == 6


def test_an_aim_and_a_location_replace_each_other(trio):
    play(trio, "assault A --on B --roll 70 --at chest", "amend 4 --part 1 --aim tête")
    assert cast(trio)["B"]["hp"] == 39
    assert "Entry 4 is corrected: attack 1 and aim head." in trio("log 5")
    trio("amend 4 --part 1 --at head")
    assert cast(trio)["B"]["hp"] == 39 - 4


def test_a_finishing_blow_on_the_unconscious_loses_its_point_if_they_are_not(trio):
    play(trio, "edit A --state unconscious", "finish A unconscious")
    assert trio.json("void 4")["entry"]["lost"] == [{"entry": 5, "reason": "finish-conscious"}]


def test_an_entry_that_stays_lost_is_not_stored_again():
    with closing(Journal.in_memory(preset("wounds"))) as journal:
        for fields in (
            {"kind": "add", "name": "A", "ste": 60},
            {"kind": "add", "name": "B", "ste": 60},
            {"kind": "hit", "targets": ["A"], "damage": 1, "at": "chest"},
            {"kind": "heal", "name": "A", "wound": "light", "at": "chest"},
            {"kind": "void", "entry": 3},
        ):
            journal.play(parse_command(fields))
        assert list(journal.play(Void(2)).entry.retold) == [2]
