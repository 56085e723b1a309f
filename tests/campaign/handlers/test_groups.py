"""Commands that act on several characters as one entry: assaults, checks, effects and bandages."""

import pytest

from balafre import Campaign
from tests.campaign.handlers.support import cast, told


@pytest.fixture
def fight(party):
    party("encounter start Meute")
    return party


def test_each_attacker_has_rolls_of_their_own(fight):
    fight("edit Aude --con 100")
    entry = fight.json("assault Loup --on Aude --damage 1d20 --seed 2")["entry"]
    for purpose in ("attack", "damage", "location"):
        rolls = [str(roll) for key, roll in entry["dice"].items() if key.startswith(purpose)]
        assert (len(rolls), len(set(rolls)) > 1) == (3, True)


def test_attackers_are_spread_over_the_targets_and_undone_together(fight):
    fight("assault Loup --on Aude --on Bastien --at chest")
    assert [each["hp"] for each in cast(fight).values()][:3] == [35, 37, 39]
    fight("undo")
    assert [each["hp"] for each in cast(fight).values()][:3] == [39, 39, 39]


def test_real_rolls_go_to_the_attackers_in_order(fight):
    assert "one --roll for each attacker" in fight.refused("assault Loup --on Aude --roll 5")
    fight(
        "assault Loup --on Aude --on Bastien --on Céleste --skill 50 --at chest --roll 51 --roll 50 --roll 00"
    )
    assert [each["hp"] for each in cast(fight).values()][:3] == [39, 37, 39]


def test_one_attacker_may_strike_several_with_fresh_rolls(fight):
    entry = fight.json("assault Aude --on Loup --seed 1")["entry"]
    assert [each["target"] for each in entry["command"]["attacks"]] == ["Loup 1", "Loup 2", "Loup 3"]
    assert len({str(roll) for key, roll in entry["dice"].items() if key.startswith("attack")}) == 3


def test_who_cannot_attack_is_passed_by_unless_all_are(fight):
    fight("effect loup1 loup2 Net --helpless")
    assert told(fight, "assault Loup --on Aude --at chest").startswith(
        "Loup 1 cannot attack. Loup 2 cannot attack. Loup 3 attacks Aude."
    )
    assert "Loup 1" in fight.refused("assault loup1 loup2 --on Aude")


def test_a_correction_changes_one_attack_and_keeps_the_others_dice(fight):
    entry = fight.json("assault Loup --on Aude --on Bastien --on Céleste --damage 1d4 --seed 3")["entry"][
        "id"
    ]
    before = cast(fight)
    assert "from 1 to 3" in fight.refused(f"amend {entry} --damage 0")
    with Campaign.open(fight.path) as campaign:
        campaign.play("amend", entry=entry, damage=0, part=2)
    after = cast(fight)
    assert before["Bastien"]["hp"] < after.pop("Bastien")["hp"] == 39
    assert after == {name: before[name] for name in after}


def test_all_npcs_checks_roll_at_once_and_the_players_keep_theirs(fight):
    fight("hit Aude loup1 loup2 loup3 12 fire")
    fight("ask loup1 Flair")
    fight("edit loup1 --resistance 100")
    fight("bench loup3")
    entry = fight.json("checks --seed 2")["entry"]
    waiting = {
        name: [check["kind"] for check in each["checks"]]
        for name, each in cast(fight).items()
        if each["checks"]
    }
    assert waiting == {"Aude": ["resistance"], "Loup 1": ["asked"], "Loup 3": ["resistance"]}
    assert len(entry["dice"]) == 2
    assert "answer “pass” or “fail”" in fight.refused("checks")


def test_asking_nobody_in_particular_asks_the_conscious_players(fight):
    fight("edit Bastien --state unconscious")
    fight("demander Escalade --competence 60 --modificateur -10")
    waiting = {name: each["checks"][0]["penalty"] for name, each in cast(fight).items() if each["checks"]}
    assert waiting == {"Aude": 10, "Céleste": 10}


def test_a_bandage_or_an_effect_for_several_passes_the_dead_by(fight):
    fight("hit Aude Bastien Céleste 9 --at abdomen")
    fight("edit Bastien --state dead")
    fight("staunch Aude Bastien Céleste")
    fight("effect Aude Bastien Céleste Ward --ca 2")
    assert [(each["staunched"], len(each["effects"])) for each in cast(fight).values()][:3] == [
        (["abdomen"], 1),
        ([], 0),
        (["abdomen"], 1),
    ]
    assert "dead" in fight.refused("effect Bastien Ward")
    fight("effect Aude Céleste loup1 wa --end")
    assert not any(each["effects"] for each in cast(fight).values())


def test_a_correction_that_fells_one_of_those_asked_leaves_the_others_their_check(party):
    for line in ("hit Aude 3 fire", "ask Aude Bastien Climb --skill 50", "check Bastien 10"):
        party(line)
    assert party.json("amend 5 --damage 40")["entry"]["lost"] == []
    assert "unconscious" in party.refused("ask Aude Swim")


def test_a_name_alone_is_not_taken_for_a_label_to_ask_of_everyone(party):
    assert "label" in party.refused("ask aude --skill 50")
