"""Scars. With CON 12 a hand has a pool of 12, so 6 points there are half of it."""

from contextlib import closing
from random import Random

import pytest

from balafre.campaign.journal import Journal
from balafre.views.scars import ScarIndex, for_players
from tests.prepared import prepared


@pytest.fixture
def duel(cli):
    return prepared(
        cli, "add Aude --con 12", "add Mordrec --con 14 --npc --skill 90 --damage 6 --type slashing"
    )


def scars(cli, name="Aude"):
    (character,) = cli.json("story --all", name)["characters"]
    return [tuple(each[key] for key in ("location", "day", "entry", "by")) for each in character["scars"]]


def test_the_blow_that_reaches_a_half_leaves_one_which_no_healing_removes(duel):
    duel("hit Aude 5 --at left-hand")
    assert scars(duel) == []
    for line in ("hit Aude 1 --at left-hand", "hit Aude 1 --at left-hand", "staunch Aude", "rest 30"):
        duel(line)
    duel("attack Mordrec Aude --roll 1 --at left-hand")
    assert scars(duel) == [("left-hand", 1, 4, None), ("left-hand", 31, 8, "Mordrec")]
    assert "Main gauche : Jour 31, de la main de Mordrec" in duel("story Aude --lang fr")


def test_bleeding_and_the_gm_s_word_leave_none(duel):
    for line in ("hit Aude 11 --at head", "turn 2", "edit Aude --pool left-hand=1"):
        duel(line)
    assert duel.json("show Aude")["characters"][0]["locations"]["head"]["hp"] <= 12
    assert scars(duel) == []


def test_in_an_assault_it_is_the_attacker_who_crossed_the_half(duel):
    duel("add Loup --con 8 --npc --count 3 --skill 100 --damage 3")
    duel("assault Loup --on Aude --at left-hand" + " --roll 1" * 3)
    assert scars(duel) == [("left-hand", 1, 4, "Loup 2")]


def test_a_critical_wound_leaves_one_and_a_light_wound_none(cli):
    for line in (
        "new --rules wounds",
        "add Aude --ste 60",
        "hit Aude 1 --at chest",
        "hit Aude 40 --at left-hand",
    ):
        cli(line)
    assert scars(cli) == [("left-hand", 1, 3, None)]


def test_they_follow_a_correction_of_the_rule_that_leaves_them(duel):
    for line in ("rules --set scars.share=1/4", "hit Aude 3 --at left-hand", "hit Aude 3 --at left-hand"):
        duel(line)
    assert scars(duel) == [("left-hand", 1, 4, None)]
    duel("void 3")
    assert scars(duel) == [("left-hand", 1, 5, None)]
    duel("undo")
    assert scars(duel) == [("left-hand", 1, 4, None)]


def test_they_follow_undos_and_corrections(duel):
    for line in ("rest 2", "hit Aude 2 --at left-hand", "hit Aude 4 --at left-hand --by Mordrec"):
        duel(line)
    for line, expected in (
        ("undo", []),
        ("redo", [("left-hand", 3, 5, "Mordrec")]),
        ("amend 4 --damage 6", [("left-hand", 3, 4, None)]),
        ("void 3", [("left-hand", 1, 4, None)]),
        ("void 4", []),
        ("undo", [("left-hand", 1, 4, None)]),
    ):
        duel(line)
        assert scars(duel) == expected, line


def test_a_correction_says_what_it_does_to_scars_though_all_has_healed(duel):
    for line in (
        "hit Aude 6 --at left-hand --by Mordrec",
        "staunch Aude",
        "rest 30",
        "add Ogre --con 9 --npc",
    ):
        duel(line)
    for line, said in (
        ("void 3 --dry-run", ["Scar (left hand): by the hand of Mordrec → none"]),
        ("amend 3 --by '' --dry-run --lang fr", ["Cicatrice (main gauche) : de la main de Mordrec → une"]),
        ("amend 3 --damage 7 --dry-run", []),
        (
            "amend 3 --at right-hand",
            [
                "Scar (left hand): by the hand of Mordrec → none",
                "Scar (right hand): none → by the hand of Mordrec",
            ],
        ),
        ("void 3", ["Scar (right hand): by the hand of Mordrec → none"]),
        ("void 8", ["Scar (right hand): none → by the hand of Mordrec"]),
    ):
        printed = duel(line)
        assert [each.strip() for each in printed.splitlines() if "→" in each] == said, line
        assert ("changes nothing for anyone" in printed) == (not said), line


def test_striking_out_the_rule_that_left_a_scar_says_that_it_goes(duel):
    for line in (
        "rules --set scars.share=1/4",
        "hit Aude 3 --at left-hand",
        "hit Aude 3 --at right-hand",
        "undo",
    ):
        duel(line)
    printed = duel("void 3")
    assert [each.strip() for each in printed.splitlines() if "Scar (" in each] == [
        "Scar (left hand): one → none"
    ]
    assert scars(duel) == []


def test_a_renewed_foe_has_none(duel):
    for line in ("add Ogre --con 12 --encounter Cave", "encounter start Cave", "hit Ogre 6 --at left-hand"):
        duel(line)
    duel("encounter end")
    assert len(scars(duel, "Ogre")) == 1
    duel("encounter renew Cave")
    assert scars(duel, "Ogre") == []


def test_a_player_learns_only_of_an_attacker_who_was_in_sight_then(duel):
    attack = "attack Mordrec Aude --roll 1 --at"
    for line in ("reveal Mordrec --hide", f"{attack} left-hand", "reveal Mordrec", f"{attack} right-hand"):
        duel(line)
    with closing(Journal.open(duel.path)) as journal, journal.reading() as store:
        (own,) = ScarIndex().scars(store, journal.state).values()
    assert [(each.by, each.entry) for each in for_players(own)] == [(None, 0), ("Mordrec", 0)]


def test_an_index_that_is_kept_agrees_with_a_new_one(duel):
    random, kept, seen = Random(7), ScarIndex(), set()
    with closing(Journal.open(duel.path)) as journal:
        for _ in range(60):
            entry, hand = (
                random.randint(3, journal.state.head + 1),
                random.choice(("left-hand", "right-hand")),
            )
            lines = [f"hit Aude {random.randint(2, 7)} --at {hand} --by Mordrec"] * 3
            lines += ["heal Aude 9 --everywhere", "rest 1", "undo", "redo", f"void {entry}"]
            lines += [f"amend {entry} --damage 6", "reveal Mordrec --hide", "reveal Mordrec"]
            duel.attempt(random.choice(lines))
            with journal.reading() as store:
                now = kept.scars(store, journal.state)
                assert now == ScarIndex().scars(store, journal.state)
            seen.add(sum(map(len, now.values())))
    assert len(seen) > 2
