"""What a phone and the shared screen say."""

import random
from contextlib import closing

import pytest

from balafre.campaign import invites
from balafre.campaign.commands import Hit
from balafre.table.open_campaign import OpenCampaign
from balafre.views import chronicle
from tests.campaign import fights


@pytest.fixture
def read(evening):
    return evening.read


def test_the_fight_is_told_as_far_as_each_player_may_know_it(read, evening):
    evening("edit Bastien --gender f --rename Berthe")
    evening("attack Aude Mordrec --roll 99")
    evening("attack Mordrec Berthe --roll 2 --damage 6 --at chest")
    evening("attack Aude Mordrec --roll 3 --damage 200 --at chest")
    assert read("Aude", "story", "fr") == (
        "Dernièrement T1 Aude touche Mordrec. (d100 : 3 · 200 dégâts) Mordrec meurt. "
        "T1 Mordrec touche Berthe. Berthe est blessée. T1 Aude manque Mordrec. (d100 : 99)"
    )
    berthe = read("Berthe", "story")
    assert "Mordrec hits Berthe. Berthe takes 6 damage to the chest (32.5 → 26.5 PV)." in berthe
    assert "d100" not in berthe
    assert read(None, "last-blow") == "Aude hits Mordrec. (d100: 3 · 200 damage) Mordrec dies."
    evening("undo")
    assert read(None, "last-blow").startswith("Mordrec hits Berthe. Berthe takes 6 damage")
    evening("turn")
    evening("fight")
    assert (read(None, "last-blow"), read("Aude", "story")) == ("", "")


def test_armour_is_drawn_for_its_wearer_and_not_on_the_shared_screen(evening):
    evening("edit Aude --armour mail --helmet plate")
    for cover in ("in-suit", "in-piece"):
        assert (cover in evening.page("Aude"), cover in evening.page(None)) == (True, False)


def test_the_next_is_the_first_who_has_not_played(read, evening):
    evening("next", "next", "order Mordrec Bastien Aude")
    seen = evening.player("Aude").view()
    assert (seen["acting"], seen["next"], seen["spent"]) == ("Mordrec", "Bastien", ["Aude"])
    assert read(None, "order") == "Mordrec unhurt Bastien unhurt Aude unhurt ✓"


def test_a_pack_s_attacks_are_told_together_with_their_toll(read, evening):
    evening("add Loup --con 8 --minor --count 3 --skill 50 --damage 2 --type spell")
    rolls = {"Loup 1": 1, "Loup 2": 99, "Loup 3": 1}
    evening.play(
        "assault",
        attacks=[
            {"attacker": wolf, "target": "Bastien", "roll": roll, "at": 20} for wolf, roll in rolls.items()
        ],
    )
    assert read(None, "last-blow") == (
        "Loup 1 and 3 hit Bastien. Loup 2 misses Bastien. Bastien takes 4 damage (32.5 → 28.5 PV)."
    )


def test_a_blow_that_lands_outright_is_someone_s(read, evening):
    evening("hit Mordrec 7 --by Aude --at chest")
    assert "Aude hits Mordrec." in read("Bastien", "story")


def test_a_public_note_reaches_everyone_as_text_until_it_is_struck_out(read, evening):
    entry = evening.play("note", text="<b>The bridge falls</b>", public=True).entry["id"]
    assert read(None, "last-blow") == "<b>The bridge falls</b>"
    assert read("Aude", "story") == "Lately GM <b>The bridge falls</b>"
    assert evening.player("Aude").view()["notes"] == ["<b>The bridge falls</b>"]
    evening(f"void {entry}")
    assert (read(None, "last-blow"), read("Aude", "story")) == ("", "")


def test_a_player_has_their_own_scars_with_an_attacker_only_if_they_saw_them(read, evening):
    """Bastien's hands have 10 PV each."""
    evening("hit Bastien 5 --at left-hand --by Mordrec", "staunch Bastien", "rest 60")
    evening("hit Bastien 5 --at right-hand --type blunt --by Zéphyr", "reveal Zéphyr")
    assert read("Bastien", "scars") == "Right hand Day 61 Left hand Day 1, by the hand of Mordrec"
    assert evening.player("Bastien").view()["scars"] == [
        {"location": "left-hand", "day": 1, "by": "Mordrec"},
        {"location": "right-hand", "day": 61, "by": None},
    ]
    assert (read("Aude", "scars"), evening.player(None).view()["scars"]) == ("", [])
    assert read("Aude", "self").startswith("Aude Day 61 CON")


def test_a_story_follows_the_corrected_past(read, evening):
    blow = evening.hit("Bastien", 5, type="spell").entry["id"]
    evening("heal Bastien 5")
    assert "Bastien takes 5 damage" in read("Bastien", "story")
    evening.play("amend", entry=blow, targets=["Aude"], damage=3)
    assert ("takes" in read("Bastien", "story"), "Aude takes 3 damage" in read("Aude", "story")) == (
        False,
        True,
    )
    evening(f"void {blow}")
    assert [read(name, "story") for name in ("Aude", "Bastien")] == ["", ""]


def test_a_story_keeps_the_names_of_its_time(read, evening):
    evening("hit Bastien 1 --type blunt --at throat")
    evening("rest 30")
    headless = '[bodies.human.locations]\nthroat = false\nhead = { d100 = "01-10" }'
    evening.play("rules", toml=f'extends = "pools"\n{headless}')
    assert "à la gorge" in read("Bastien", "story", "fr")


def test_each_player_has_their_own_target_number_and_effects(read, evening):
    evening("hit Bastien 8 --type blunt --at chest")
    evening("effect Aude Bénédiction --penalty -10 --turns 2")
    evening("ask Aude Bastien Escalade --skill 60")
    assert "70 or less" in read("Aude", "self")
    assert "50 or less" in read("Bastien", "self")
    assert ["Bénédiction" in read(name, "self") for name in ("Aude", "Bastien")] == [True, False]


def test_a_hidden_player_has_their_go_and_nobody_else_sees_it(read, evening):
    evening("edit Bastien --hidden")
    evening("next")
    assert read("Bastien", "whose") == "Aude’s go Next: you"
    evening("next")
    assert read("Bastien", "call") == "Your go Next: Mordrec"
    assert "Bastien" not in read("Aude", "calls") + read("Aude", "order") + read(None, "order")


def test_a_hidden_player_is_told_of_their_own_attacks_and_nobody_else_is(read, evening):
    evening("edit Bastien --hidden")
    evening("attack Bastien Mordrec --skill 50 --roll 99 --damage 1 --type spell")
    assert "Bastien misses Mordrec" in read("Bastien", "story")
    assert "Bastien" not in read("Aude", "story") + read(None, "view")


def test_a_benched_player_keeps_their_page_and_leaves_the_others(read, evening):
    evening("hit Bastien 3 --type spell")
    evening("bench Bastien")
    assert "Bastien is not on stage" in read("Bastien", "self")
    assert (read("Aude", "order"), read("Aude", "story")) == ("On stage Aude unhurt Mordrec unhurt", "")


@pytest.mark.parametrize("edition", ["pools", "wounds"])
def test_views_kept_up_blow_by_blow_are_those_of_a_table_just_opened(edition):
    def views(campaign):
        with campaign.reading() as (store, cached):
            seen = {key: cached.player(store, key) for key in cached.state.cast}
            seen[invites.SHARED_SCREEN] = cached.shared_screen(store)
        return {key: (each.story, each.lineup, each.others, each.scars) for key, each in seen.items()}

    dice, told = random.Random(edition), 0
    with closing(OpenCampaign(journal := fights.seated(edition))) as live:
        for number in range(120):
            fights.attempt(
                journal, fights.any_command(dice, journal) if number % 3 else fights.any_deed(dice)
            )
            kept = views(live)
            if number % 5 == 0:
                with closing(OpenCampaign(journal.in_memory_copy())) as fresh:
                    assert kept == views(fresh), number
                told += any(episode.events for story, *_ in kept.values() for episode in story)
    assert told > 5


def test_what_was_foreseen_is_shown_only_if_it_was_saved(evening):
    aude = evening.player("Aude")
    for foreseen, played, hp in ((9, 2, 37), (3, 3, 34)):
        aude.view()
        evening.table.cache.foresee(
            evening.table.preview(Hit(("Aude",), foreseen, "spell", "chest"))[0].entry
        )
        evening.hit("Aude", played, type="spell", at="chest")
        assert aude.view()["characters"][0]["hp"] == hp


def test_the_search_for_something_to_tell_is_bounded_and_loses_nothing_of_one_s_own(
    read, evening, monkeypatch
):
    monkeypatch.setattr(chronicle, "_MOST_READ", 2)
    evening("hit Aude 1 --type spell")
    assert read("Aude", "story").count("takes") == 1
    evening("hit Aude Mordrec 2 --type spell")
    for _ in range(3):
        evening("hit Zéphyr 1 --type spell")
    story = read("Aude", "story")
    assert (story.count("takes"), "Mordrec" in story) == (2, False)
