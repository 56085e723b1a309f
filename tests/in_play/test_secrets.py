"""Changing a secret leaves what a player receives identical."""

import pytest

from balafre.campaign.commands import Answer, Attack, Wake
from balafre.campaign.journal import Expect
from tests.in_play.secrets import OPENING, SECRETS
from tests.in_play.support import refusal

NAMES = ("Zéphyr", "Borée", "Ombre 1", "Spectre", "Loup", "Morgane", "Mor", "Mordrec", "Nobody", "Z")


def received(evening, name):
    player = evening.player(name)
    arithmetic = [felt.steps for episode in evening.seated(name).view().shared.story for felt in episode.felt]
    return (
        evening.page(name),
        evening.page(name, "fr"),
        arithmetic,
        player.view(),
        refusal(player.answer, "pass"),
    )


def probed(evening):
    """What Aude's player learns by trying names and entries' numbers, and Bastien's by proposing."""
    aude, bastien, answers = evening.seated("Aude"), evening.player("Bastien"), []
    for name in NAMES:
        answers += [refusal(aude.answer, each) for each in (Wake(name), Answer(name, "pass"))]
        answers.append(refusal(aude.propose, Attack(name, "Bastien")))
        answers.append(refusal(bastien.propose, "attack", target=name, weapon="Arc", at=3))
        answers.append(refusal(bastien.propose, "heal", name=name, at="left-hand", wound="serious"))
    own = Answer("Aude", "pass")
    return answers + [refusal(aude.answer, own, expect=Expect(last_entry=entry)) for entry in range(4, 60)]


def test_neither_a_player_nor_the_shared_screen_can_tell_that_a_secret_changed(evening):
    """The shared screen shows Bastien's numbers, so it is compared once his blow is undone."""
    evening(*OPENING)
    own, shared, asked = received(evening, "Aude"), received(evening, None), probed(evening)
    assert {None, ("unseen", "You can see nobody of that name.")} < set(asked)
    for line in SECRETS:
        evening(line)
        assert received(evening, "Aude") == own, line
        assert line.startswith("hit Bastien") or received(evening, None) == shared, line
        if line in ("undo", SECRETS[-1]):
            assert probed(evening) == asked, line
    evening("hit Aude 5 --type spell")
    assert received(evening, "Aude") != own


def test_the_marker_does_not_show_a_hidden_one_s_go(evening):
    evening("order Aude Zéphyr Bastien", "next")
    before = received(evening, "Bastien")
    evening("next")
    assert evening.show()["acting"] == "Zéphyr"
    assert received(evening, "Bastien") == before
    seen = evening.player("Bastien").view()
    assert (seen["order"], seen["acting"], seen["next"]) == (
        ["Aude", "Bastien", "Mordrec"],
        "Aude",
        "Bastien",
    )


def test_nor_does_passing_over_someone_helpless_on_the_way_to_a_hidden_one(evening):
    evening("order Aude Mordrec Zéphyr Bastien", "effect Mordrec Sommeil --helpless", "next")
    before = received(evening, "Bastien")
    evening("next")
    assert (evening.show()["spent"], received(evening, "Bastien")) == (["Aude", "Mordrec"], before)
    evening("next")
    before = received(evening, "Bastien")
    assert evening.player("Bastien").view()["spent"] == ["Aude", "Mordrec"]
    evening("effect Mordrec Sommeil --end")
    assert received(evening, "Bastien") == before


@pytest.mark.parametrize("armour", ["--armour leather", "--bracers leather"])
def test_a_victim_learns_nothing_of_an_unseen_attacker_even_once_revealed(evening, armour):
    evening(f"edit Aude {armour}")
    evening("edit Zéphyr --skill 91 --damage 6d1 --type blunt", "effect Aude Flou --ced 5")
    views = []
    for blow in (
        "attack Zéphyr Aude --roll 3 --at chest",
        "hit Aude 6 --at chest --by Zéphyr",
        "hit Aude 6 --type blunt --at chest",
    ):
        evening(blow, "reveal Zéphyr")
        views.append([received(evening, name) for name in ("Aude", None)])
        evening("undo", "undo")
    assert views[0] == views[1] == views[2]


def test_nor_of_one_who_misses_their_helmet_among_others_who_hit(evening):
    evening("edit Aude --helmet plate", "edit Zéphyr --skill 50 --damage 1 --type blunt")
    blow, views = {"target": "Aude", "at": 2, "damage": 7}, []
    for attacks in ([{"attacker": "Zéphyr", "roll": 100}], []):
        evening.play(
            "assault", attacks=[blow | each for each in (*attacks, {"attacker": "Mordrec", "roll": 1})]
        )
        views.append([received(evening, name) for name in ("Aude", None)])
        evening("undo")
    assert views[0] == views[1]


def test_a_patient_learns_neither_a_hidden_helper_nor_an_npc_s_first_aid(evening):
    evening("hit Aude 5 --type spell --at chest", "edit Zéphyr --first-aid 77")
    views = []
    for lines in (
        ("staunch Aude --by Zéphyr --roll 3", "heal Aude 1 --by Zéphyr"),
        ("staunch Aude --at chest", "heal Aude 1"),
        ("edit Mordrec --first-aid 60", "staunch Aude --by Mordrec --roll 3"),
        ("edit Mordrec --first-aid 90", "staunch Aude --by Mordrec --roll 80"),
    ):
        evening(*lines)
        views.append([received(evening, name) for name in ("Aude", None)])
        evening("undo", "undo")
    assert views[0] == views[1] != views[2] == views[3]


def test_what_a_hidden_one_hands_over_comes_from_nobody(evening):
    evening("edit Zéphyr --armour leather --helmet plate", "weapon Zéphyr Arc --skill 50 --damage 1d8")
    for item in ("armour", "helmet", "Arc"):
        evening(f"give Zéphyr Aude {item}")
    assert "Zéphyr" not in str([received(evening, name) for name in ("Aude", None)])


def test_a_minor_is_aimed_at_like_anyone(evening):
    def answers():
        aude = evening.player("Aude")
        aims = [refusal(aude.propose, "attack", target="Mordrec", aim=aim) for aim in ("elbow", "12")]
        return (
            evening.page("Aude"),
            aims,
            refusal(evening.player("Bastien").propose, "staunch", name="Mordrec", at="head"),
        )

    before = answers()
    evening("edit Mordrec --minor")
    assert answers() == before
    assert "Head (−40" in before[0]


def test_a_player_gets_the_fields_that_the_table_shows_to_an_owner_and_no_other(evening):
    evening("edit Aude --memo cursed --hidden --shield 10")
    (own,), whole = evening.player("Aude").view()["characters"], evening.status("Aude")["sheet"]
    assert own["sheet"] == {key: whole[key] for key in whole.keys() - {"memo", "hidden"}}
    assert {"memo", "hidden", "shield"} <= whole.keys()


@pytest.mark.parametrize(("damage", "word"), [(0, "unhurt"), (1, "hurt"), (46, "down"), (60, "dead")])
def test_an_npc_is_a_name_and_a_word(evening, damage, word):
    evening(f"hit Mordrec {damage} --type spell")
    seen = evening.player("Aude").view()
    assert [each["name"] for each in seen["characters"]] == ["Aude"]
    words = {"Bastien": "unhurt", "Mordrec": word}
    assert seen["others"] == [{"name": name, "word": each, "body": "human"} for name, each in words.items()]
