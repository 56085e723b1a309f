"""Handing things over, and getting them back when an encounter is renewed."""

import pytest
from msgspec.structs import replace

from balafre.base.refusal import Refusal
from balafre.rules import armour, loot
from balafre.rules.character import Character, Sheet, Weapon
from balafre.rules.ruleset.loading import preset

RULES = preset("pools")
CLUB, AXE, BOW = Weapon("", 40, "1d6"), Weapon("Hache", 60, "1d8"), Weapon("Arc", 50, "1d6", hands="both")
CHIEF = Character(
    Sheet("Chef", 14, "plate", npc=True, helmet="mail", weapons=(CLUB, AXE, BOW)),
    wear={"plate": 3, "helmet:mail": 2},
)
AUDE = Character(Sheet("Aude", 12, "mail-gambeson"), wear={"gambeson": 1})


def given(giver, taker, *items, skill=None):
    for item in items:
        (giver, _), (taker, _) = loot.give(RULES, giver, taker, item, skill)
    return giver, taker


def test_suits_are_exchanged_with_their_wear():
    chief, aude = given(CHIEF, AUDE, "armure")
    assert armour.pd_left(RULES, aude) == {"plate": 32}
    assert armour.pd_left(RULES, chief) == {"mail": 20, "gambeson": 4}


def test_a_piece_that_is_given_for_none_leaves_that_part_bare():
    chief, aude = given(CHIEF, AUDE, "helmet")
    assert (chief.sheet.helmet, armour.pd_left(RULES, aude, "helmet")) == ("none", {"mail": 18})
    assert loot.items(chief) == ["armour", "weapon", "Hache", "Arc"]


def test_a_weapon_takes_the_takers_skill():
    chief, aude = given(CHIEF, AUDE, "hach", "weapon", skill=25)
    assert (chief.sheet.weapons, aude.sheet.weapons) == (
        (BOW,),
        (replace(CLUB, skill=25), replace(AXE, skill=25)),
    )


def test_renewing_gives_everything_back_as_new_and_in_its_place():
    chief, _ = given(replace(CHIEF, dead=True), AUDE, "Hache", "armour", "weapon", "helmet", "armour")
    assert loot.renewed(RULES, chief)[0] == Character(CHIEF.sheet)


@pytest.mark.parametrize(
    ("taker", "item", "skill", "code"),
    [
        (AUDE, "greaves", None, "give-lacks"),
        (AUDE, "Fouet", None, "unknown"),
        (AUDE, "armour", 50, "give-skill"),
        (CHIEF, "Arc", None, "give-held"),
        (CHIEF, "weapon", None, "give-held-nameless"),
        (Character(Sheet("Loup", 8, body="quadruped")), "Arc", None, "no-such-arm"),
    ],
)
def test_what_cannot_be_given_is_refused(taker, item, skill, code):
    with pytest.raises(Refusal) as caught:
        given(CHIEF, taker, item, skill=skill)
    assert caught.value.code == code
