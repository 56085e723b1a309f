"""Weapons and effects, as they are typed."""

import pytest

from tests.campaign.handlers.support import cast, told


def test_a_whole_name_changes_a_weapon_and_a_prefix_only_selects(party):
    party("arme Aude Épée --competence 70 --degats 2d6 --type tranchant --mains droite")
    party("weapon Aude epee --skill 100")
    assert "skill" in party.refused("weapon Aude ep --damage 3")
    assert cast(party)["Aude"]["weapons"] == [
        {"name": "Épée", "skill": 100, "damage": "2d6", "type": "slashing", "hands": "right"}
    ]
    assert told(party, "attack Aude Bastien --weapon ep").startswith("Aude attacks Bastien (Épée).")
    party("weapon Aude ep --drop")
    assert cast(party)["Aude"]["weapons"] == []


def test_a_modifier_and_its_reason_are_in_the_log(party):
    said = party("attack Aude Bastien --modifier -20% --why 'in the dark' --roll 81")
    assert "in the dark" in said
    assert cast(party)["Bastien"]["hp"] == 39


def test_a_preset_is_a_start_that_options_change(party):
    party("effet Aude poison --modele --tours 9 --langue fr")
    party("effect Bastien poison --preset")
    party("effect Céleste poison")
    (longer,), (usual,), (bare,) = (each["effects"] for each in list(cast(party).values())[:3])
    assert (longer["turns"], longer["lose"], bare.get("lose")) == (9, usual["lose"], None)
    assert usual["lose"]
    party("effect Aude poison --preset --end")
    assert cast(party)["Aude"]["effects"] == []


def test_a_corrected_past_never_takes_one_label_for_the_start_of_another(party):
    for line in ("effect Aude Feu", "effect Aude 'Feu sacré'", "effect Aude Feu --end", "void 5"):
        party(line)
    assert [each["name"] for each in cast(party)["Aude"]["effects"]] == ["Feu sacré"]


def test_nor_one_weapon_for_another_unless_the_correction_asks(party):
    party("weapon Aude arc --skill 100 --damage 1")
    party("weapon Aude 'arc long' --skill 100 --damage 2")
    party("attack Aude Bastien --weapon arc --at chest")
    party("void 5")
    assert cast(party)["Bastien"]["hp"] == 39
    party("undo")
    party("amend 7 --weapon arcl")
    assert cast(party)["Bastien"]["hp"] == 37


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("weapon Aude arc --drop", "arc"),
        ("weapon Aude arc --drop --skill 3", "give its name alone"),
        ("attack Aude Bastien --weapon arc", "arc"),
        ("effect Aude Venin --end", "Venin"),
        ("effect Aude Venin --end --turns 2", "give its label alone"),
        ("effect Aude Venin --turns 0", "1"),
        ("effect Venin --lose 1", "at least one character"),
        ("effect Aude pison --preset", "Did you mean"),
    ],
)
def test_bad_input_is_refused_with_its_cause(party, line, said):
    assert said in party.refused(line)


def test_an_entry_that_changes_nothing_still_has_its_sentence(party):
    party("weapon Aude arc --skill 70 --damage 5")
    assert told(party, "weapon Aude arc --skill 70") == "Aude’s sheet stays the same."
    party("hit Aude 5 --at head")
    assert told(party, "heal Aude 1d1-1 --at head --both") == "Aude regains no PV."


def test_a_fraction_heals_exactly_however_it_is_spaced(party):
    party("hit Aude 9 fire")
    assert party.json("heal Aude '7 / 2'")["characters"][0]["hp"] == 33.5


def test_a_correction_does_not_call_poison_bleeding(party):
    party("hit Aude 3 fire")
    party("effect Aude Venom --lose 2")
    assert "Danger: dies in 24 turns → dies in 25 turns" in party("amend 5 --damage 1")
