"""The order of play and its marker."""

import pytest

from tests.campaign.handlers.support import cast, marker, order, told


def test_copies_move_as_one_and_initiative_sorts_highest_first(party):
    party("encounter start Meute")
    party("order Céleste loup")
    assert order(party) == ["Céleste", "Loup 1", "Loup 2", "Loup 3", "Aude", "Bastien"]
    party("next")
    party("order --initiative Bastien=9 Loup=-2 Aude=12,5 Céleste=9")
    assert order(party) == ["Aude", "Bastien", "Céleste", "Loup 1", "Loup 2", "Loup 3"]
    assert party("order").startswith("▶ Aude (12.5)\n  Bastien (9)\n")


def test_the_marker_passes_by_the_fallen_and_the_helpless(party):
    party("effect Bastien Sleep --helpless --turns 1")
    assert told(party, "next", "fr") == "Aude a la main."
    party("edit Aude --state unconscious")
    assert marker(party) == (1, "Aude")
    party("next")
    assert marker(party) == (1, "Céleste")
    party("next")
    assert marker(party) == (2, "Bastien")


def test_turn_moves_a_marker_but_makes_none_and_fight_clears_it(party):
    party("turn")
    assert marker(party) == (2, None)
    for line in ("next", "next", "turn 2"):
        party(line)
    assert marker(party) == (4, "Aude")
    party("fight")
    assert marker(party) == (1, None)


def test_passing_the_last_says_who_bled(party):
    party("bench Bastien Céleste")
    party("hit Aude 9 --at abdomen")
    party("next")
    assert told(party, "next") == "End of turn 1. Aude bleeds 1 PV (30 → 29). It is Aude’s go."
    party("edit Aude --state unconscious")
    party("next")
    party("next")
    assert (marker(party), cast(party)["Aude"]["hp"]) == ((4, None), 27)


def goes(cli, *lines):
    for line in lines:
        cli(line)
    shown = cli.json("order")
    return shown["acting"], shown["spent"]


@pytest.mark.parametrize(
    ("line", "spent"),
    [
        ("attack Aude Bastien", ["Aude"]),
        ("hit Bastien 1 --by Aude", ["Aude"]),
        ("assault Aude Céleste --on Bastien", ["Aude", "Céleste"]),
        ("assault Bastien Céleste --on Aude", []),
        ("attack Céleste Bastien", []),
        ("hit Bastien 1", []),
    ],
)
def test_only_an_act_of_the_one_marked_spends_a_go(party, line, spent):
    assert goes(party, "next", line) == ("Aude", spent)


def test_naming_someone_spends_no_go_and_ends_no_turn(party):
    assert goes(party, "next", "next cél") == ("Céleste", [])
    assert goes(party, "next") == ("Aude", ["Céleste"])
    assert goes(party, "next Céleste") == ("Céleste", ["Céleste"])
    assert goes(party, "next", "next") == ("Bastien", ["Aude", "Céleste"])
    assert marker(party) == (1, "Bastien")


def test_neither_coming_back_nor_waking_gives_a_new_go(party):
    assert goes(party, "edit Bastien --state unconscious", "next", "bench Aude", "next") == (
        "Céleste",
        ["Bastien"],
    )
    party("wake Bastien")
    party("enter Aude")
    party("next")
    assert marker(party) == (2, "Bastien")


def test_dragging_someone_later_is_how_they_delay(party):
    assert goes(party, "next", "order Bastien") == ("Bastien", [])
    assert goes(party, "attack Bastien Aude", "order Céleste") == ("Bastien", ["Bastien"])


def test_dice_are_rolled_once_for_a_pack_and_told_even_once_corrected(party):
    party("hit Aude 1")
    party("encounter start Meute")
    entry = party.json("order --initiative Loup=1d20+100 Aude=2d6")["entry"]
    rolls = {roll["dice"]: sum(roll["faces"]) for roll in entry["dice"].values()}
    wolves = dict.fromkeys(("Loup 1", "Loup 2", "Loup 3"), rolls["1d20+100"] + 100)
    assert party.json("order")["initiative"] == wolves | {"Aude": rolls["2d6"]}
    assert party.json("void 5")["entry"]["lost"] == []
    assert "corrected" not in party.json("log 7")["entries"][0]
    assert "Initiative: 2d6 (" in party("log 7")


@pytest.mark.parametrize(
    ("line", "kept"), [("turn", True), ("order Céleste", True), ("fight", False), ("encounter end", False)]
)
def test_initiative_is_kept_for_the_fight(party, line, kept):
    party("order --initiative Bastien=3")
    party(line)
    assert party.json("order")["initiative"] == ({"Bastien": 3} if kept else {})


@pytest.mark.parametrize(
    ("first", "line", "said"),
    [
        ("edit Aude --state unconscious", "next Aude", "Heal or wake them first"),
        ("effect Aude Sleep --helpless", "next Aude", "cannot act (Sleep). Lift that effect"),
        ("edit Aude --state dead", "next Aude", "Aude is dead"),
        ("bench Aude", "next Aude", "off stage"),
        ("turn", "order --initiative Aude=fast", "“fast” is not a dice formula"),
        ("turn", "hit Aude 3 --weapon axe", "Say who wields that weapon"),
        ("edit Aude --state unconscious", "hit Bastien 3 --by Aude", "Aude is unconscious"),
        ("turn", "hit Aude 5 slashing 3 fire", "for “5 slashing 3 fire”, strike several times"),
        ("turn", "hit Aude 5 3", "one amount of damage"),
    ],
)
def test_a_refusal_names_its_cause(party, first, line, said):
    party(first)
    assert said in party.refused(line)


@pytest.mark.parametrize(
    ("leaving", "then"), [("Aude", (1, "Bastien")), ("Aude Bastien Céleste", (1, "Dago"))]
)
def test_play_resumes_with_whoever_followed_those_who_left(party, leaving, then):
    party("next")
    party(f"bench {leaving}")
    party("add Dago --con 9")
    assert marker(party) == (1, None)
    party("next")
    assert marker(party) == then


def test_a_blow_by_someone_lays_their_weapons_effect_and_a_stun_costs_a_go(party):
    party("weapon Bastien masse --skill 50 --damage 1 --effect stunned")
    goes(party, "next", "next", "hit Aude Céleste 1 --by Bastien --weapon masse")
    assert [[each["turns"] for each in cast(party)[name]["effects"]] for name in ("Aude", "Céleste")] == [
        [3],
        [2],
    ]


def test_a_fireball_is_no_blow_of_its_casters_weapon(party):
    party("add Mage --con 9")
    party("weapon Mage dague --skill 50 --damage 1 --type piercing --effect poison")
    assert (
        told(party, "hit Aude 2 fire --by Mage")
        == "Mage strikes Aude. Fire: Aude takes 2 damage (39 → 37 PV)."
    )
    party("hit Bastien 2 --by Mage")
    assert [len(cast(party)[name]["effects"]) for name in ("Aude", "Bastien")] == [0, 1]


def test_a_rest_of_everyone_closes_the_fight_and_one_with_names_does_not(party):
    goes(party, "fight Gué", "order --initiative Aude=3", "next", "turn", "rest 2 Aude")
    assert (marker(party), party.json("show")["day"]) == ((2, "Aude"), 1)
    party("rest 7")
    assert (marker(party), party.json("order")["initiative"]) == ((1, None), {})
    assert party("show").startswith("Day 8 · Turn 1")
